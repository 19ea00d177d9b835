//! Notices a vehicle that has fallen off or is stuck, and says where to put it back.

use glam::Vec3;

use super::{Driver, Laps, Route};
use crate::track::Place;
use crate::vehicle::{Body, Start, State, Vehicle, World};

/// A vehicle is lost once it has gone this many seconds without progress.
const PATIENCE: f64 = 4.0;
/// Getting this many metres further counts as progress.
const LEAST_PROGRESS: f64 = 1.0;
/// A vehicle is still moving above this many m/s.
const MOVING_SPEED: f32 = 0.5;
/// While a vehicle is on the road and moving, each second without progress counts for this much.
const MOVING_TIME_SHARE: f64 = 0.3;
/// A place is safe if gravity is within this cosine of straight into it.
const LEVEL_COSINE: f32 = 0.9;
/// A vehicle that is lost again within this many metres is lost at the same place.
const SAME_PLACE: f64 = 20.0;
/// A vehicle is still at its last safe place within this many metres, which is more than it goes in a tick.
const SAFE_REACH: f64 = 3.0;
/// Each loss at the same place adds this many metres of run-up, so a vehicle does not fall into one gap for ever.
const RUN_UP: f64 = 50.0;
/// A vehicle is put no nearer than this to a gap, in metres.
const GAP_MARGIN: i32 = 4;

/// All that a respawn needs to know of a vehicle.
#[derive(Clone, Copy)]
pub(crate) struct Footing {
    /// Whether the vehicle could stand still where it is.
    is_safe: bool,
    speed: f32,
    throttle: f32,
}

impl Footing {
    pub fn of(vehicle: &Vehicle, body: &Body, world: &World) -> Self {
        let is_held = vehicle.state() == State::Magnet;
        let throttle = vehicle.controls().throttle;
        let footing =
            Self::on_road(vehicle.upright(body).up(), is_held, world.gravity, body.velocity.length(), throttle);
        footing.if_down(vehicle.is_on_road())
    }

    /// Whether the vehicle could stand still where it is.
    pub fn is_safe(self) -> bool {
        self.is_safe
    }

    /// This footing, which is safe only if the vehicle `is_down` on its road.
    pub fn if_down(self, is_down: bool) -> Self {
        Self { is_safe: self.is_safe && is_down, ..self }
    }

    /// The footing of a vehicle whose roof faces `up`, on a road whose magnet may hold it.
    pub fn on_road(up: Vec3, is_held: bool, gravity: Vec3, speed: f32, throttle: f32) -> Self {
        Self { is_safe: is_held || -up.dot(gravity) > LEVEL_COSINE * gravity.length(), speed, throttle }
    }
}

/// Watches one vehicle's progress. When it [is lost](Self::is_lost), start it at [`start`](Self::start), and say that it
/// has [moved](Self::moved).
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "reset", alias = "rescue")]
pub struct Respawn {
    /// How far the vehicle had [travelled](Laps::travelled) at the last place where it could have stood still.
    safe: f64,
    /// The progress to beat, in metres.
    mark: f64,
    /// The time without beating that, in seconds.
    waited: f64,
    loss: Option<Loss>,
}

/// The last time that a vehicle was lost.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Loss {
    /// The last safe place then, in metres travelled.
    safe: f64,
    /// How many metres behind that place the vehicle was to start.
    run_up: f32,
    /// Whether the vehicle has yet to be put there.
    is_due: bool,
}

impl Respawn {
    /// Watches a vehicle from where its `laps` have it now.
    pub fn new(laps: &Laps) -> Self {
        Self { safe: laps.travelled(), mark: laps.travelled(), waited: 0.0, loss: None }
    }

    /// Notes that the vehicle was put at a `distance` in metres along the `route`, and [tells](Laps::move_to) its `laps`.
    pub fn moved(&mut self, route: &Route, laps: &mut Laps, distance: f64) {
        let done = laps.is_finished().then(|| laps.travelled());
        let lost_at = laps.net_distance();
        laps.move_to(route, distance);
        // Laps take the short way round, by which a long way back would be a gain.
        if let Some(loss) = self.loss.filter(|loss| loss.is_due) {
            let meant = loss.safe - f64::from(loss.run_up);
            laps.set_back(lost_at, meant + route.ahead(meant, laps.travelled()));
        } else if let Some(done) = done {
            // The next run of an open route adds to the last.
            laps.set_travelled(done);
        }
        *self = Self { loss: self.loss.map(|loss| Loss { is_due: false, ..loss }), ..Self::new(laps) };
    }

    /// Notes whether the vehicle is at a safe place, and says so. This is for a vehicle that is not to be found lost.
    pub fn watch(&mut self, vehicle: &Vehicle, body: &Body, laps: &Laps, world: &World) -> bool {
        self.note(Footing::of(vehicle, body, world), laps)
    }

    /// [Watches](Self::watch) a vehicle that has this `footing`.
    pub(crate) fn note(&mut self, footing: Footing, laps: &Laps) -> bool {
        self.safe = if footing.is_safe { laps.travelled() } else { self.safe };
        footing.is_safe
    }

    /// Notes a tick of `dt` seconds, and says whether the vehicle has fallen off or is stuck. Under the automatic `driver`,
    /// it is also lost if it merely gets no further.
    pub fn is_lost(
        &mut self,
        vehicle: &Vehicle,
        body: &Body,
        laps: &Laps,
        world: &World,
        driver: Driver,
        dt: f64,
    ) -> bool {
        self.judge(Footing::of(vehicle, body, world), laps, driver, dt)
    }

    /// Whether a vehicle that has this `footing` [is lost](Self::is_lost).
    pub(crate) fn judge(&mut self, footing: Footing, laps: &Laps, driver: Driver, dt: f64) -> bool {
        // On its wheels it is given longer to turn round, and a player may stop or go back for as long as it likes.
        let is_well = self.note(footing, laps);
        let is_moving = footing.speed > MOVING_SPEED;
        self.waited += if is_well && is_moving { MOVING_TIME_SHARE * dt } else { dt };
        if is_well && driver != Driver::Auto && (is_moving || footing.throttle == 0.0) {
            self.waited = 0.0;
        }
        if laps.travelled() > self.mark + LEAST_PROGRESS {
            self.mark = laps.travelled();
            self.waited = 0.0;
        }
        self.waited >= PATIENCE
    }

    /// Forgets the last loss if the vehicle is at its last safe place, since it has not then failed at the same thing again.
    pub(crate) fn forgive_if_safe(&mut self, laps: &Laps) {
        self.loss = self.loss.filter(|_| (laps.travelled() - self.safe).abs() > SAFE_REACH);
    }

    /// Where to [start](Vehicle::start) the vehicle again, now. It is `None` if there is no road behind it to stand on.
    pub fn start(&mut self, route: &Route, laps: &Laps, world: &World) -> Option<Start> {
        // One that cannot even get going on its run-up is still lost at the same place. Otherwise it would be put further
        // and further back, round and round a circuit.
        if let Some(loss) = self.loss
            && (SAME_PLACE..f64::from(loss.run_up) + f64::from(GAP_MARGIN)).contains(&(loss.safe - self.safe))
        {
            self.safe = loss.safe;
        }
        let safe = laps.distance() + self.safe - laps.travelled();
        let behind = |metres: f64| route.place(route.wrap(safe - metres));
        let is_gap = |(track, distance)| {
            world.tracks.get(track).is_none_or(|track| track.conditions(Place::new(distance, 0.0, 0.0)).gap)
        };
        let is_solid = |&metres: &f64| !(-GAP_MARGIN..=GAP_MARGIN).any(|on| is_gap(behind(metres + f64::from(on))));
        let again =
            self.loss.filter(|loss| route.ahead(loss.safe, self.safe).abs() < SAME_PLACE).map(|loss| loss.run_up);
        // Its back wheels are on the road until its middle is over a gap, and from the brink it could only fall again.
        let last = again.or((!is_solid(&0.0)).then_some(0.0));
        let least = last.map_or(0.0, |last| (f64::from(last) + RUN_UP).min(0.25 * route.length()));
        let run_up = (0..=route.length() as u32).map(|more| least + f64::from(more)).find(is_solid);
        self.waited = 0.0;
        self.loss = Some(Loss { safe: self.safe, run_up: run_up? as f32, is_due: true });
        run_up.map(behind).map(|(track, distance)| Start::at(track, distance))
    }
}
