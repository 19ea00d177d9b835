//! What is wrong with a vehicle itself, whatever the track.

use glam::Vec3;

use super::cure::rounded_up;
use super::trial::{AccelerationTable, Trial, level_road};
use super::{Fault, FaultKind};
use crate::Error;
use crate::race::Entrant;
use crate::scene::Stage;
use crate::track::{Kind, Network, Place};
use crate::vehicle::{Controls, Event, Start, Vehicle, World};

/// A vehicle stands, or steers, for this many seconds.
const TRIAL_SECONDS: f64 = 3.0;
/// A vehicle has tipped over once its roof is further from straight up than this cosine.
const UPRIGHT: f32 = 0.8;
/// A vehicle's steering is tried at this many m/s.
const STEERING_SPEED: f64 = 5.0;
/// The steering does nothing if it turns the vehicle by under this many radians a second.
const LEAST_YAW: f32 = 0.005;
/// A vehicle cannot corner if it tips over at under this many g.
const LEAST_TIPPING: f32 = 0.1;
/// A vehicle's drive does nothing if it gives under this many m/s² from rest.
const LEAST_ACCELERATION: f64 = 0.02;
/// A hull should clear the ground by its wheels' travel, and by this share of its ride height more.
const SPARE_CLEARANCE: f32 = 0.2;

/// The fault of an `entrant` that cannot even stand. If its ride `has_failed`, it is also asked to go, to steer and to
/// fit.
pub(super) fn fault(stage: &Stage, entrant: &Entrant, has_failed: bool, hz: f64) -> Result<Option<Fault>, Error> {
    let road = level_road()?;
    let mut trial = Trial::new(&entrant.settings, World::new(&road), hz)?;
    let mut found = standing(&mut trial);
    if found.is_none() && has_failed {
        found = width(&stage.tracks, entrant).or(drive(entrant)?).or_else(|| steering(&mut trial));
    }
    let place = match entrant.start {
        Start::OnTrack { track, place, .. } => (track, place.distance),
        Start::Free(body) => super::nearest_place(&stage.tracks, body.position.as_dvec3()),
    };
    Ok(found
        .map(|Finding { what, cure }| Fault::new(FaultKind::Vehicle, place, format!("{} {what}", entrant.name), cure)))
}

/// Something that is wrong with a vehicle.
struct Finding {
    /// What is wrong, to follow the vehicle's name.
    what: String,
    cure: String,
}

/// Runs the vehicle on the level road from a `speed` with these `controls`, and says whether it stayed off its hull and
/// upright.
fn stays_up(trial: &mut Trial, speed: f64, controls: Controls) -> bool {
    let mut is_running = trial.start_in_the_middle(speed).is_some();
    while is_running && trial.time() < TRIAL_SECONDS {
        is_running = trial.tick(controls).is_some();
        let has_struck = trial.vehicle.events().iter().any(|event| matches!(event, Event::HullStrike {}));
        if has_struck || trial.body().up().y < UPRIGHT {
            return false;
        }
    }
    true
}

/// What keeps the vehicle from standing on the level, if anything does.
fn standing(trial: &mut Trial) -> Option<Finding> {
    let is_upright = stays_up(trial, 0.0, Controls::default().with_brake(1.0));
    let vehicle = &trial.vehicle;
    let clearance = vehicle.ride_height() - vehicle.settings().hull_shape().extent(Vec3::NEG_Y);
    if clearance <= 0.0 {
        return Some(low_hull(vehicle, clearance));
    }
    let cure = "bring its `centre_of_mass` between its wheels or thrusters, or stiffen their springs";
    (!is_upright).then(|| Finding {
        what: "cannot stand: it tips over, or sinks onto its hull".to_owned(),
        cure: cure.to_owned(),
    })
}

/// The finding for a hull whose `clearance` from the ground is not positive.
fn low_hull(vehicle: &Vehicle, clearance: f32) -> Finding {
    let settings = vehicle.settings();
    let travel = settings.wheels.iter().map(|wheel| wheel.travel).fold(0.0, f32::max);
    let lift = f64::from(travel + SPARE_CLEARANCE * vehicle.ride_height().abs() - clearance);
    let below = if vehicle.is_hovering() { "the ground that it hovers over" } else { "its wheels" };
    let cure = if settings.hull.points.is_empty() {
        format!(
            "raise `hull.centre.y` to {}, or make the hull less tall",
            rounded_up(f64::from(settings.hull.centre.y) + lift)
        )
    } else {
        format!("raise the lowest of its `hull.points` by {} m", rounded_up(lift))
    };
    Finding { what: format!("cannot stand: its hull reaches {:.2} m below {below}", -clearance), cure }
}

/// The finding for an `entrant` that is too wide for the road where it starts.
fn width(tracks: &Network, entrant: &Entrant) -> Option<Finding> {
    let Start::OnTrack { track, place: Place { distance, .. }, .. } = entrant.start else { return None };
    let road = tracks.get(track).filter(|track| track.kind() == Kind::Road)?.section(distance).width();
    let hull = f64::from(entrant.settings.hull_shape().size().x);
    let cure = format!("widen the road to {} m, or narrow the vehicle", rounded_up(2.0 * hull));
    (hull >= road).then(|| Finding { what: format!("is {hull:.1} m wide, and its road is only {road:.1} m"), cure })
}

/// The finding for an `entrant` that cannot pull away.
fn drive(entrant: &Entrant) -> Result<Option<Finding>, Error> {
    let is_idle = AccelerationTable::new(&entrant.settings, 1.0)?.at(0.0) < LEAST_ACCELERATION;
    let cure = "give it more `engine.force` and `engine.power`, a wheel with `drive`, and tyres that grip";
    Ok(is_idle.then(|| Finding { what: "cannot pull away on the level".to_owned(), cure: cure.to_owned() }))
}

/// What keeps the vehicle from turning, if anything does.
fn steering(trial: &mut Trial) -> Option<Finding> {
    if !trial.vehicle.is_hovering() && trial.vehicle.chassis().tipping < LEAST_TIPPING {
        let cure = "lower its `centre_of_mass`, or set its wheels further apart";
        return Some(Finding { what: "tips over in the gentlest turn".to_owned(), cure: cure.to_owned() });
    }
    let is_upright = stays_up(trial, STEERING_SPEED, Controls::default().with_steer(1.0));
    let has_turned = trial.body().forward().distance(Vec3::NEG_Z) > LEAST_YAW * TRIAL_SECONDS as f32;
    let cure = "give it a wheel with `steer`, and some `steering.lock` and `steering.cornering`";
    (is_upright && !has_turned).then(|| Finding { what: "cannot steer".to_owned(), cure: cure.to_owned() })
}
