//! The pair phase of a tick: racers that are about to hit each other do so, and the game is told.

use super::state::SimulationState;
use super::surroundings::Answers;
use super::trailers::MAX_UNITS;
use super::{Event, Host, Racer, RacerId, Scratch, Simulation};
use crate::vehicle::collide::SAME_CONTACT_SECONDS;
use crate::vehicle::collide::bump::{Bump, Bumped};
use crate::vehicle::{Body, BodyId, Vehicle};

/// All of a tick's bumps are solved so many times over, which passes a blow along a queue.
const SWEEPS: usize = 8;
/// Two racers that touch already have bumped anew if they close faster than this, in m/s.
const FRESH_BLOW: f32 = 3.0;

/// Two racers that have lately touched.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    racers: [RacerId; 2],
    /// How much longer another touch would be part of this one, in seconds.
    seconds_left: f32,
}

/// Room for the bumps of one tick.
#[derive(Debug, Default)]
pub(super) struct Bumps {
    parties: Vec<Party>,
    /// Each bump, with the indices of its two parties.
    contacts: Vec<([usize; 2], Bump)>,
}

/// A body that is in a bump.
#[derive(Debug)]
struct Party {
    /// The body's [number](unit_number).
    number: usize,
    before: Body,
    now: Bumped,
}

/// The number by which the pair phase knows a `unit` of the racer at an `index`. The tractor is unit 0.
pub(super) fn unit_number(index: usize, unit: usize) -> usize {
    index * MAX_UNITS + unit
}

/// The vehicle and the host's name for the body that has this `number`.
fn unit(racers: &mut [Racer], number: usize) -> (&mut Vehicle, BodyId) {
    let racer = &mut racers[number / MAX_UNITS];
    match (number % MAX_UNITS).checked_sub(1) {
        Some(index) => {
            let trailer = &mut racer.trailers.units[index];
            (&mut trailer.vehicle, trailer.body_id)
        }
        None => (&mut racer.vehicle, racer.body_id),
    }
}

impl<H: Host> Simulation<H> {
    /// Gives each two racers that touch in this tick their impulses.
    pub(super) fn bump_racers(&mut self, answers: &impl Answers<H>) {
        let dt = self.dt() as f32;
        self.state.touches.retain_mut(|touch| {
            touch.seconds_left -= dt;
            touch.seconds_left > 0.0
        });
        self.find_bumps(answers, dt);
        let Bumps { parties, contacts } = &mut self.scratch.bumps;
        for sweep in 0..=SWEEPS {
            for (pair, bump) in contacts.iter_mut() {
                let Ok([first, second]) = parties.get_disjoint_mut(*pair) else { continue };
                let pair = [&mut first.now, &mut second.now];
                if sweep < SWEEPS { bump.solve(pair) } else { bump.displace(pair, dt) }
            }
        }
        for party in parties.iter_mut() {
            let (vehicle, body_id) = unit(&mut self.state.racers, party.number);
            vehicle.displace(party.now.displacement, &mut party.now.body);
            self.host.write(body_id, &party.now.body);
        }
        for (pair, bump) in contacts.iter().filter(|(_, bump)| bump.impulse > 0.0) {
            self.state.tell_of_bump(pair.map(|index| &parties[index]), bump);
        }
    }

    /// Lists the bumpers that will touch, and the bodies that they belong to.
    fn find_bumps(&mut self, answers: &impl Answers<H>, dt: f32) {
        let Scratch { pairs, bumps: Bumps { parties, contacts }, .. } = &mut self.scratch;
        let SimulationState { racers, terrain, .. } = &mut self.state;
        parties.clear();
        contacts.clear();
        pairs.drain_meetings(|meeting| {
            let is_one_racer = meeting.ids[0] / MAX_UNITS == meeting.ids[1] / MAX_UNITS;
            if is_one_racer || !answers.can_bump(&self.host, meeting.ids.map(|number| unit(racers, number).1)) {
                return;
            }
            let pair = meeting.ids.map(|number| {
                // The meetings come in order along an axis, so a body that is listed already is near the end.
                parties.iter().rposition(|party| party.number == number).unwrap_or_else(|| {
                    let (vehicle, body_id) = unit(racers, number);
                    let body = self.host.read(body_id).unwrap_or_default();
                    let mobility = vehicle.mobility_in_bump(&body, terrain.gravity);
                    let now = Bumped {
                        body,
                        mobility,
                        bounce: vehicle.settings().bumps.bounce,
                        displacement: Default::default(),
                    };
                    parties.push(Party { number, before: body, now });
                    parties.len() - 1
                })
            });
            contacts.push((pair, Bump::new(&meeting, pair.map(|index| &parties[index].now), dt)));
        });
    }
}

impl SimulationState {
    /// Tells both `parties` of a `bump`, unless it is part of a scrape that they know of.
    fn tell_of_bump(&mut self, parties: [&Party; 2], bump: &Bump) {
        let racers = parties.map(|party| &self.racers[party.number / MAX_UNITS]);
        let ids = racers.map(Racer::id);
        let touch = Touch { racers: [ids[0].min(ids[1]), ids[0].max(ids[1])], seconds_left: SAME_CONTACT_SECONDS };
        let known = self.touches.iter().position(|known| known.racers == touch.racers);
        match known {
            Some(index) => self.touches[index] = touch,
            None => self.touches.push(touch),
        }
        if known.is_some() && bump.speed < FRESH_BLOW {
            return;
        }
        for (own, other, way) in [(0, 1, -1.0), (1, 0, 1.0)] {
            let event = Event::Bump {
                other: ids[other],
                point: bump.point(&parties[0].before),
                impulse: bump.normal * (way * bump.impulse),
                speed: bump.speed.max(0.0),
                is_attacked: racers[other].vehicle.is_attacking(),
            };
            self.events.push((ids[own], event));
        }
    }
}
