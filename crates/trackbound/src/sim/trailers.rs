//! A racer's trailers. Each is a vehicle and a body of its own, and goes wherever its tractor is put.

use arrayvec::ArrayVec;
use glam::{Mat3, Quat, Vec3};

use super::{Filter, Host};
use crate::Error;
use crate::track::{Fate, Kind, Network, Place};
use crate::vehicle::hitch::{Correction, Hitch, Link};
use crate::vehicle::laws::row::Motion;
use crate::vehicle::model::Coupling;
use crate::vehicle::{Body, BodyId, Bumper, MAX_TRAILERS, Settings, Start, Vehicle, World};

/// The most bodies that one racer has.
pub(super) const MAX_UNITS: usize = MAX_TRAILERS + 1;
/// The joints are solved this many times over for each trailer.
const SWEEPS: usize = 8;
/// A tractor that the game moves further than this, in metres, takes its trailers along at its own velocity.
const LEAP: f32 = 2.0;
/// So does one that the game turns by more than 30°. This is the cosine of half that.
const LEAP_COSINE: f32 = 0.966;

/// One trailer of a [`Racer`](super::Racer).
#[derive(Clone, Debug)]
#[doc(alias = "trailer")]
pub struct Towed {
    pub(super) vehicle: Vehicle,
    /// The body as it was after the last tick.
    pub(super) body: Body,
    /// The body a tick before that.
    previous: Body,
    pub(super) body_id: BodyId,
    /// How the host collides the trailer.
    pub(super) filter: Filter,
    /// The shape in which the trailer meets other vehicles.
    pub(super) bumper: Bumper,
    hitch: Hitch,
}

impl Towed {
    /// The trailer as a vehicle, with its settings and its wheels.
    pub fn vehicle(&self) -> &Vehicle {
        &self.vehicle
    }

    /// Where the trailer is and how it moves, after the last tick.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The host's name for the trailer's body.
    pub fn body_id(&self) -> BodyId {
        self.body_id
    }

    /// The trailer's pose for drawing, as for [`Racer::pose`](super::Racer::pose).
    pub fn pose(&self, blend: f32) -> (Vec3, Quat) {
        super::racer::blended((self.previous.position, self.previous.rotation), &self.body, blend)
    }

    /// The pose of the trailer's model, as for [`Racer::hull_pose`](super::Racer::hull_pose).
    pub fn hull_pose(&self, blend: f32) -> (Vec3, Quat) {
        self.vehicle.hull_pose(self.pose(blend))
    }

    /// The poses of the trailer's wheels, as for [`Racer::wheel_poses`](super::Racer::wheel_poses).
    pub fn wheel_poses(&self, blend: f32) -> impl ExactSizeIterator<Item = (Vec3, Quat)> {
        self.vehicle.wheel_poses(self.pose(blend))
    }

    /// Starts the trailer afresh with this `body`.
    pub(super) fn place(&mut self, body: Body, world: &World) -> Result<(), Error> {
        self.vehicle.start(&Start::Free(body), world)?;
        self.body = body;
        self.previous = body;
        Ok(())
    }

    /// Takes the settled `body` at the end of a tick.
    pub(super) fn finish_tick(&mut self, body: Body) {
        self.previous = std::mem::replace(&mut self.body, body);
    }

    /// The body that has the trailer on the hitch of the unit `ahead`, with its axle towards a body `on_track` if there is one.
    fn body_behind(&self, ahead: &Body, on_track: Option<Body>) -> Body {
        let joint = ahead.position + ahead.rotation * self.hitch.ahead;
        let aimed = on_track.and_then(|standing| {
            let axle = standing.position + standing.rotation * self.hitch.behind.with_z(self.vehicle.chassis().pivot);
            let back = (axle - joint).try_normalize()?;
            let right = standing.up().cross(back).try_normalize()?;
            Some(Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize())
        });
        let rotation = aimed.unwrap_or(ahead.rotation);
        let velocity = rotation * (ahead.rotation.conjugate() * ahead.velocity);
        Body { position: joint - rotation * self.hitch.behind, rotation, velocity, angular_velocity: Vec3::ZERO }
    }
}

/// All of a racer's trailers, from the first to the last.
#[derive(Clone, Debug, Default)]
pub(super) struct Trailers {
    pub units: Vec<Towed>,
    /// The tractor's pose when the trailers were last put behind it or moved with it.
    tractor_pose: (Vec3, Quat),
    /// Whether the trailers have been put somewhere that the host has yet to hear of.
    is_host_stale: bool,
}

/// A `start` that is moved on if it must be, so that the trailers of a vehicle with these `settings` are on an open road too.
pub(super) fn with_room_to_tow(start: Start, settings: &Settings, tracks: &Network) -> Start {
    let Start::OnTrack { track: id, place, speed } = start else { return start };
    let Some(track) = tracks.get(id).filter(|track| track.kind() == Kind::Road && !track.is_closed()) else {
        return start;
    };
    let least = f64::from(settings.towed_length()).min(track.length());
    let is_too_near = (0.0..least).contains(&place.distance);
    if is_too_near { Start::OnTrack { track: id, place: Place { distance: least, ..place }, speed } } else { start }
}

impl Trailers {
    /// Gives a `tractor` that has this `body` the trailers that its settings list. Those that it had keep their places, and
    /// new ones are lined up behind them.
    pub fn fit(
        &mut self,
        tractor: &mut Vehicle,
        body: &Body,
        world: &World,
        host: &mut impl Host,
    ) -> Result<(), Error> {
        let settings = tractor.settings().clone();
        for unit in self.units.drain(settings.trailers.len().min(self.units.len())..) {
            host.remove(unit.body_id);
        }
        if settings.trailers.is_empty() {
            return Ok(());
        }
        let couplings = Coupling::of_all(&settings);
        tractor.couple(couplings[0]);
        self.follow_game(body);
        let mut ahead = (settings.clone(), tractor.upright(body));
        for (index, own) in (0..).map_while(|index| settings.trailer(index)).enumerate() {
            let hitch = Hitch::new(&ahead.0, &settings.trailers[index], couplings[index].load);
            let mut vehicle = Vehicle::new(own.clone())?;
            vehicle.couple(couplings[index + 1]);
            // A trailer's centre of mass may be high above any car, so its bumper is level with its tractor's.
            let mut bumper = own.bumper();
            bumper.ends = bumper.ends.map(|end| end.with_y(tractor.ride_height() - vehicle.ride_height()));
            let mut unit = Towed {
                vehicle,
                body: *body,
                previous: *body,
                body_id: BodyId(0),
                filter: Filter::default(),
                bumper,
                hitch,
            };
            if let Some(old) = self.units.get(index) {
                let position = ahead.1.position + ahead.1.rotation * hitch.ahead - old.body.rotation * hitch.behind;
                unit.place(Body { position, ..old.body }, world)?;
                host.reshape_vehicle(old.body_id, &own, true);
                self.units[index] = Towed { body_id: old.body_id, filter: old.filter, ..unit };
            } else {
                unit.place(unit.body_behind(&ahead.1, None), world)?;
                self.units.push(Towed { body_id: host.add_vehicle(&own, &unit.body, true), ..unit });
            }
            ahead = (own, self.units[index].body);
        }
        self.note_placing(body);
        Ok(())
    }

    /// Lines the trailers up behind a tractor that has just been given this `body` by a `start`: along its track, if it has one.
    pub fn line_up(&mut self, tractor: &Body, start: &Start, world: &World) -> Result<(), Error> {
        let mut ahead = *tractor;
        let mut behind = 0.0;
        for unit in &mut self.units {
            behind += f64::from(unit.hitch.ahead.z - unit.hitch.behind.z);
            let on_track = match *start {
                Start::OnTrack { track: id, place, .. } => world.tracks.get(id).and_then(|track| {
                    let distance = track.locate(place.distance - behind).ok()?;
                    unit.vehicle.body_on_track(id, Place { distance, ..place }, 0.0, world)
                }),
                Start::Free(_) => None,
            };
            unit.place(unit.body_behind(&ahead, on_track), world)?;
            ahead = unit.body;
        }
        self.note_placing(tractor);
        Ok(())
    }

    /// Takes the trailers from the `old` tracks to the `world`'s, as their `tractor` has been taken.
    pub fn follow_tracks(&mut self, tractor: &Body, old: &Network, world: &World, fates: &[Fate]) {
        for unit in &mut self.units {
            unit.vehicle.follow_tracks(&mut unit.body, old, world, fates);
        }
        self.note_placing(tractor);
    }

    /// Notes that the trailers have been put where they belong behind a `tractor`.
    pub fn note_placing(&mut self, tractor: &Body) {
        self.note_tractor(tractor);
        self.is_host_stale = true;
    }

    /// Notes where the `tractor` is, with the trailers behind it.
    pub fn note_tractor(&mut self, tractor: &Body) {
        self.tractor_pose = (tractor.position, tractor.rotation);
    }

    /// Takes the trailers' bodies from the `host`, where the game may have pushed them, and moves them as the game has
    /// moved the `tractor`.
    pub fn read(&mut self, tractor: &Body, host: &impl Host) {
        if !std::mem::take(&mut self.is_host_stale) {
            for unit in &mut self.units {
                unit.body = host.read(unit.body_id).filter(Body::is_sound).unwrap_or(unit.body);
            }
        }
        self.follow_game(tractor);
    }

    /// Carries the trailers along with a `tractor` that the game has moved.
    fn follow_game(&mut self, tractor: &Body) {
        let (position, rotation) = self.tractor_pose;
        if position.distance(tractor.position) < LEAP && rotation.dot(tractor.rotation).abs() > LEAP_COSINE {
            return;
        }
        let turn = tractor.rotation * rotation.conjugate();
        for unit in &mut self.units {
            unit.body.position = tractor.position + turn * (unit.body.position - position);
            unit.body.rotation = (turn * unit.body.rotation).normalize();
            unit.body.velocity = tractor.velocity;
            unit.body.angular_velocity = tractor.angular_velocity;
        }
        self.note_tractor(tractor);
    }

    /// The tractor and each trailer, as the joints move them.
    fn links(&self, tractor: &Vehicle, bodies: impl Iterator<Item = Body>) -> ArrayVec<Link, MAX_UNITS> {
        let vehicles = [tractor].into_iter().chain(self.units.iter().map(Towed::vehicle));
        let link = |(vehicle, body): (&Vehicle, Body)| Link {
            body,
            mobility: vehicle.mobility(&body),
            mass: vehicle.settings().mass,
        };
        vehicles.zip(bodies).map(link).collect()
    }

    /// Has the next step of each unit feel the last tick's forces of its hitches, for `dt` seconds.
    pub fn warm_start(&mut self, tractor: &mut Vehicle, body: &Body, dt: f32) {
        let links = self.links(tractor, [*body].into_iter().chain(self.units.iter().map(|unit| unit.body)));
        let mut pulls = [Motion::default(); MAX_UNITS];
        for (index, unit) in self.units.iter().enumerate() {
            let [on_ahead, on_behind] = unit.hitch.pulls([&links[index], &links[index + 1]], dt);
            pulls[index].linear += on_ahead.linear;
            pulls[index].angular += on_ahead.angular;
            pulls[index + 1] = on_behind;
        }
        let vehicles = [tractor].into_iter().chain(self.units.iter_mut().map(|unit| &mut unit.vehicle));
        for (vehicle, pull) in vehicles.zip(pulls) {
            vehicle.pull(pull);
        }
    }

    /// Corrects the stepped `bodies` of the tractor and of each trailer, so that a move of `dt` seconds keeps them joined.
    pub fn join(&mut self, tractor: &mut Vehicle, bodies: &mut [Body], dt: f32) {
        let mut links = self.links(tractor, bodies.iter().copied());
        let mut corrections = [Correction::default(); MAX_TRAILERS];
        for _ in 0..SWEEPS * self.units.len() {
            for (index, unit) in self.units.iter().enumerate() {
                let [ahead, behind, ..] = &mut links[index..] else { continue };
                unit.hitch.solve([ahead, behind], dt, &mut corrections[index]);
            }
        }

        // A joint that a wall has pulled open is closed by the move alone, which leaves no speed behind. The centre of mass of
        // all the units stays where it is.
        let mass = tractor.whole_mass();
        let mut closing = [Vec3::ZERO; MAX_UNITS];
        for (index, unit) in self.units.iter_mut().enumerate() {
            unit.hitch.learn(&links[index].body, &corrections[index], mass, dt);
            closing[index + 1] = closing[index] + unit.hitch.closing_velocity([&bodies[index], &bodies[index + 1]], dt);
        }
        let mean: Vec3 = links.iter().zip(closing).map(|(link, closing)| closing * (link.mass / mass)).sum();
        let vehicles = [tractor].into_iter().chain(self.units.iter_mut().map(|unit| &mut unit.vehicle));
        for (index, vehicle) in vehicles.enumerate() {
            bodies[index] = links[index].body;
            vehicle.displace(closing[index] - mean, &mut bodies[index]);
        }
    }
}
