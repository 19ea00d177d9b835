//! One rider's grinding, and all that a game may do to it.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::ride::Riding;
use super::{Candidate, Grind, GrindSettings, Rider};
use crate::Error;
use crate::track::{Fate, Network, Pass, TrackId};

/// Why a rider left a rail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Release {
    /// It ran off the end.
    End,
    /// A corner or a join was too sharp.
    Corner,
    /// The player jumped.
    Jump,
    /// The game let go.
    Game,
    /// The rail was taken away, or reshaped.
    Gone,
}

/// Something that happened to a grinder.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// It caught a rail.
    #[non_exhaustive]
    Caught {
        /// Which one.
        track: TrackId,
        /// Along it, in metres.
        distance: f64,
        /// Its speed across the rail as it met it, in m/s.
        impact: f64,
    },
    /// It went on to another, where they meet or by a hop.
    #[non_exhaustive]
    Transferred {
        /// The one that it is now on.
        track: TrackId,
        /// Whether it hopped.
        hop: bool,
    },
    /// A hop came down on its rail.
    #[non_exhaustive]
    Landed {
        /// Which one.
        track: TrackId,
    },
    /// It left.
    #[non_exhaustive]
    Released {
        /// The rail that it was on.
        track: TrackId,
        /// Why.
        cause: Release,
    },
}

/// The rail that was last left.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Left {
    track: TrackId,
    /// Where, and how near to that any other rail is also let pass.
    point: DVec3,
    reach: f64,
    /// The seconds until it may be caught again, and whether the rider must also have been out of reach.
    wait: f64,
    must_leave: bool,
}

/// Catches, rides and leaves rails for one rider. It allocates nothing, and no call on it can fail.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)] // `Vehicle::prefetch` counts on the order.
pub struct Grinder {
    pub(super) riding: Option<Riding>,
    pub(super) settings: GrindSettings,
    left: Option<Left>,
    /// The jump, the hop and the grind button of the last tick.
    held: (bool, i8, bool),
    /// Those since the last step began, and how many of them that step itself gave.
    events: (ArrayVec<Event, 16>, usize),
}

impl Default for Grinder {
    fn default() -> Self {
        Self::idle(GrindSettings::default())
    }
}

impl Grinder {
    /// A grinder that is on no rail.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(settings: GrindSettings) -> Result<Self, Error> {
        settings.check().map(|()| Self::idle(settings))
    }

    fn idle(settings: GrindSettings) -> Self {
        Self { settings, riding: None, left: None, held: Default::default(), events: Default::default() }
    }

    /// The same, with no memory of any rail.
    pub(crate) fn fresh(&self) -> Self {
        Self::idle(self.settings)
    }

    /// What it was made from.
    pub fn settings(&self) -> &GrindSettings {
        &self.settings
    }

    /// Changes them, between any two ticks.
    ///
    /// # Errors
    /// If a setting is out of range. Nothing is then changed.
    pub fn set_settings(&mut self, settings: GrindSettings) -> Result<(), Error> {
        settings.check().map(|()| self.settings = settings)
    }

    /// Whether it is on a rail. On the tick that it leaves one it is not, although that step still gives a [`Grind`].
    pub fn is_grinding(&self) -> bool {
        self.riding.is_some()
    }

    /// The rail that it is on, and the distance along that.
    pub fn place(&self) -> Option<(TrackId, f64)> {
        self.riding.map(|riding| (riding.track, riding.distance))
    }

    /// What happened in the last step, and what the game did before and since.
    pub fn events(&self) -> &[Event] {
        &self.events.0
    }

    /// Runs a tick of `dt` seconds. If the rider is on a rail for any of it, this is where it should be at the end.
    /// Otherwise the game moves it as it likes.
    pub fn step(&mut self, rider: &Rider, tracks: &Network, dt: f64) -> Option<Grind> {
        self.step_if(rider, tracks, dt, |_| true)
    }

    /// The same, but it catches only a rail that the game `accepts`.
    pub fn step_if(
        &mut self,
        rider: &Rider,
        tracks: &Network,
        dt: f64,
        mut accepts: impl FnMut(&Candidate) -> bool,
    ) -> Option<Grind> {
        self.events.0.drain(..self.events.1);
        let grind = (rider.is_sound() && (1e-6..=1.0).contains(&dt)).then(|| {
            let held = std::mem::replace(&mut self.held, (rider.jump, rider.hop.signum(), rider.grind));
            if let Some(riding) = &mut self.riding {
                // A jump waits for a hop to land, or it would leave the rider between the rails.
                riding.is_to_jump |= rider.jump && !held.0;
                let jumps = riding.is_to_jump && riding.hop().is_none();
                if rider.hop != 0 && rider.hop.signum() != held.1 && !jumps {
                    self.hop(rider, tracks);
                }
                return self.ride(rider, tracks, dt, jumps);
            }
            self.cool_down(rider, tracks, dt);
            let mut first: Option<Candidate> = None;
            let mut consider = |candidate: Candidate, settings: &GrindSettings| {
                let order = |of: &Candidate| (of.time, of.gap.length_squared());
                let is_first = first.is_none_or(|first| order(&candidate) < order(&first));
                if is_first && ((settings.automatic && !rider.grounded) || rider.grind) && accepts(&candidate) {
                    first = Some(candidate);
                }
            };
            if rider.grind && !held.2 {
                self.search(rider, tracks, 0.0, &mut consider);
            }
            self.search(rider, tracks, dt, consider);
            self.catch(&first?, rider, tracks);
            self.ride(rider, tracks, dt - first?.time, false)
        });
        self.events.1 = self.events.0.len();
        grind.flatten()
    }

    /// Puts the rider on any track at a `distance`, as when the game's own collision has found a rail. The direction and
    /// the speed follow the usual rules.
    pub fn attach(&mut self, rider: &Rider, tracks: &Network, id: TrackId, distance: f64) {
        let Some(track) = tracks.get(id).filter(|_| rider.is_sound()) else { return };
        let distance = track.wrap(distance);
        let rail = track.rail();
        let pass = Pass { track: id, distance, share: 0.0, gap: rider.position - track.position(distance) };
        let candidate = Candidate::at(rider, track, pass, &self.settings.on(rail), 0.0);
        let way = if rail.is_some_and(|rail| rail.one_way) { 1.0 } else { candidate.way };
        self.catch(&Candidate { way, ..candidate }, rider, tracks);
    }

    /// The speed along the rail, in m/s.
    pub fn speed(&self) -> Option<f64> {
        self.riding.map(|riding| riding.speed)
    }

    /// Sets it. Negative turns the rider round, and one that is not finite is ignored.
    pub fn set_speed(&mut self, speed: f64) {
        if let Some(riding) = self.riding.as_mut().filter(|_| speed.is_finite()) {
            riding.speed = speed.abs().min(2000.0);
            riding.way = if speed < 0.0 { -riding.way } else { riding.way };
        }
    }

    /// Turns the rider round, at the same speed. On a one-way rail it stops.
    pub fn reverse(&mut self) {
        for riding in self.riding.iter_mut() {
            riding.way = -riding.way;
        }
    }

    /// Says that something stopped the rider `short` metres before where the last step put it. It goes back there,
    /// and rebounds with this share of its speed.
    pub fn block(&mut self, tracks: &Network, short: f64, restitution: f64) {
        let Some(riding) = self.riding.as_mut().filter(|_| (short + restitution).is_finite()) else { return };
        let back = riding.distance - riding.way * short.max(0.0);
        riding.distance = tracks.get(riding.track).map_or(riding.distance, |track| track.wrap(back));
        let rebound = -riding.speed * restitution.clamp(0.0, 1.0);
        self.set_speed(rebound);
    }

    /// Lets go of the rail. The rider keeps the velocity that the last step gave it.
    pub fn release(&mut self, tracks: &Network) {
        self.leave(tracks, Release::Game);
    }

    /// Follows the tracks into a new network. It is released from a rail that is not kept, and may at once catch what
    /// has taken its place. That event names the rail by its old id.
    pub fn follow_tracks(&mut self, fates: &[Fate]) {
        let kept = |track| Fate::of(fates, track).kept();
        self.left = self.left.and_then(|left| Some(Left { track: kept(left.track)?, ..left }));
        let Some(mut riding) = self.riding.take() else { return };
        match kept(riding.track) {
            Some(track) => {
                riding.track = track;
                self.riding = Some(riding);
            }
            None => self.tell(Event::Released { track: riding.track, cause: Release::Gone }),
        }
    }

    pub(super) fn tell(&mut self, event: Event) {
        _ = self.events.0.try_push(event);
    }

    fn catch(&mut self, candidate: &Candidate, rider: &Rider, tracks: &Network) {
        let track = &tracks.tracks()[candidate.track.0];
        self.riding = Some(Riding::new(candidate, rider, track, self.settings.on(track.rail()).settle_time));
        self.left = None;
        let impact = rider.velocity.reject_from_normalized(track.frame(candidate.distance).forward).length();
        self.tell(Event::Caught { track: candidate.track, distance: candidate.distance, impact });
    }

    pub(super) fn leave(&mut self, tracks: &Network, cause: Release) {
        let Some((riding, track)) = self.riding.take().and_then(|riding| Some((riding, tracks.get(riding.track)?)))
        else {
            return;
        };
        let GrindSettings { reach, cooldown: wait, .. } = self.settings.on(track.rail());
        let point = track.position(riding.distance);
        let must_leave = cause != Release::Jump;
        self.left = Some(Left { track: riding.track, point, reach, wait, must_leave });
        self.tell(Event::Released { track: riding.track, cause });
    }

    fn cool_down(&mut self, rider: &Rider, tracks: &Network, dt: f64) {
        let Some(left) = &mut self.left else { return };
        left.wait -= dt;
        if left.wait < 0.0 {
            let mut is_in_reach = false;
            tracks.rails().sweep(tracks.tracks(), rider.position, DVec3::ZERO, left.reach, |pass| {
                is_in_reach |= pass.track == left.track && pass.gap.length() <= left.reach;
                !is_in_reach
            });
            self.left = self.left.filter(|left| left.must_leave && is_in_reach);
        }
    }

    pub(super) fn has_just_left(&self, candidate: &Candidate) -> bool {
        self.left
            .is_some_and(|left| left.track == candidate.track || left.point.distance(candidate.point) <= left.reach)
    }
}
