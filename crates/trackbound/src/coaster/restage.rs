//! A ride whose tracks, gravity or trains' settings are changed while it runs.

use glam::DVec3;

use super::{Ride, RideAct, RideSection, Train, TrainEntrant, TrainId, TrainSettings};
use crate::Error;
use crate::error::Allowed;
use crate::track::{Fate, Network, TrackId};

impl Ride {
    /// This ride on new `tracks` with new `sections`. A train whose tracks and sections are all kept feels nothing.
    /// One on a reshaped track goes on from the same distance at the same speed, and begins its lap afresh. One whose
    /// track is gone, or whose block another train now has, is removed.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn follow_tracks(
        &self,
        tracks: &Network,
        sections: &[(TrackId, RideSection)],
        fates: &[Fate],
    ) -> Result<Self, Error> {
        let new = Self::new(tracks, sections, self.gravity)?;
        let mut ride = Self { time: self.time, rng_state: self.rng_state, added: self.added, ..new };
        let numbers = ride.take_sections(self, fates);
        let kept = self.trains.iter().filter_map(|train| train.renumbered(fates, &numbers, sections.len()));
        ride.trains = kept.collect();
        let others: Vec<&Train> = self.trains.iter().filter(|train| ride.train(train.id).is_none()).collect();
        for old in others {
            let (id, distance) = old.place();
            let Some(id) = Fate::of(fates, id).heir() else { continue };
            let Some(track) = tracks.get(id) else { continue };
            let entrant =
                TrainEntrant { track: id, distance: track.wrap(distance), speed: old.speed, ..old.entrant.clone() };
            if ride.add_as(old.id, tracks, entrant).is_ok()
                && let Some(train) = ride.trains.last_mut()
            {
                train.tally = old.tally;
                train.effort = old.effort;
                train.hinges.clone_from(&old.hinges);
            }
        }
        ride.trains.sort_by_key(Train::id);
        Ok(ride)
    }

    /// Takes over how the `old` ride's switches lie, and gives the new number of each of its sections that is kept.
    fn take_sections(&mut self, old: &Self, fates: &[Fate]) -> Vec<Option<usize>> {
        let mut numbers = Vec::new();
        for before in &old.signals.sections {
            let track = Fate::of(fates, before.track).kept();
            let mut all = self.signals.sections.iter_mut().enumerate();
            let Some((number, placed)) =
                all.find(|(_, placed)| Some(placed.track) == track && placed.section == before.section)
            else {
                numbers.push(None);
                continue;
            };
            if let (Some(switch_state), Some(was)) = (&mut placed.switch_state, before.switch_state) {
                switch_state.turns = was.turns;
                switch_state.wanted = was.wanted;
                self.signals.switches.thrown[switch_state.junction] = old.signals.switches.thrown[was.junction];
            }
            numbers.push(Some(number));
        }
        numbers
    }

    /// The gravity, in m/s².
    pub(crate) fn gravity(&self) -> DVec3 {
        self.gravity
    }

    /// Changes the gravity, in m/s².
    ///
    /// # Errors
    /// If it is out of range. Nothing is then changed.
    pub fn set_gravity(&mut self, tracks: &Network, gravity: DVec3) -> Result<(), Error> {
        Allowed::GRAVITY.check_all("gravity", gravity.to_array())?;
        self.gravity = gravity;
        self.note(RideAct::SetGravity { gravity });
        for train in &mut self.trains {
            train.gravity = gravity;
            train.point = train.point_at(tracks, train.point.at);
            train.before = train.motion();
        }
        Ok(())
    }

    /// Changes a train's settings. Its middle stays where it is, at the speed that it has.
    ///
    /// # Errors
    /// If there is no such train, or a setting is out of range. Nothing is then changed.
    pub fn set_settings(&mut self, tracks: &Network, train: TrainId, settings: TrainSettings) -> Result<(), Error> {
        settings.check()?;
        let index = self.index_of(train).ok_or_else(|| Error::invalid("there is no such train"))?;
        self.note(RideAct::SetSettings { train, settings });
        let train = &mut self.trains[index];
        train.entrant.settings = settings;
        train.point = train.point_at(tracks, train.point.at);
        train.hang_cars(tracks);
        train.before = train.motion();
        Ok(())
    }
}

impl Train {
    /// This train among `count` sections that have new `numbers`, if all that it stands on or has claimed is kept.
    fn renumbered(&self, fates: &[Fate], numbers: &[Option<usize>], count: usize) -> Option<Self> {
        let mut train = self.clone();
        let kept = |track| Fate::of(fates, track).kept();
        // A block that leads to no section is numbered after them all, by its track.
        let renumber = |number: &mut usize| {
            let of_track = || Some(count + kept(TrackId(*number - numbers.len()))?.0);
            *number = numbers.get(*number).copied().unwrap_or_else(of_track)?;
            Some(())
        };
        train.entrant.track = kept(train.entrant.track)?;
        train.lap.line = train.lap.line.and_then(|(track, distance)| Some((kept(track)?, distance)));
        for leg in &mut train.path.legs {
            leg.track = kept(leg.track)?;
        }
        let blocks = train
            .claims
            .blocks
            .iter_mut()
            .flat_map(|claim| [&mut claim.block].into_iter().chain(&mut claim.admitted_by));
        let engaged = train.engaged.iter_mut().map(|engaged| &mut engaged.section);
        let stations = [&mut train.lap.home, &mut train.excursion.station].into_iter().flatten();
        blocks.chain(engaged).chain(&mut train.claims.switches).chain(stations).try_for_each(renumber)?;
        for extreme in &mut train.excursion.extremes {
            extreme.place.0 = kept(extreme.place.0).unwrap_or(train.entrant.track);
        }
        train.passes = vec![0; count];
        for (number, &passes) in numbers.iter().zip(&self.passes) {
            if let Some(number) = *number {
                train.passes[number] = passes;
            }
        }
        Some(train)
    }
}
