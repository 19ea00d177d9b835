//! Adding and driving vehicles

use trackbound::race::{self, Entrant};
use trackbound::scene::Model;
use trackbound::sim::RacerId;
use trackbound::{Value, track, vehicle};

use super::generated::Controls;
use super::math::{Body, Place, TrackId, Vec3, VehicleId};
use super::scene::Scene;
use super::simulation::Simulation;
use crate::boundary::*;
use crate::game::change;
use crate::keys;

/// The way that a start is given.
#[apply(choice)]
pub enum StartKind {
    /// The vehicle starts on a `track` at a `place`, facing along it at a `speed`, with its springs at rest.
    OnTrack,
    /// The vehicle starts at rest on level ground, over the `body`'s position and facing as that does.
    Standing,
    /// The vehicle's centre of mass has the pose and the velocities of the `body`.
    Free,
    /// The origin of the vehicle's model has the pose of the `body`, and the vehicle has its velocities.
    AtOrigin,
}

/// Where a vehicle starts. One that is all zero is at rest at the start of the first track.
#[apply(flat)]
pub struct Start {
    /// The way that the start is given, which says what other fields count.
    pub kind: Choice<StartKind>,
    /// The track to start on.
    pub track: TrackId,
    /// The place of the vehicle's middle. Its height is how far above its ride height it starts.
    pub place: Place,
    /// The speed along the track, in m/s.
    pub speed: f32,
    /// The pose and the velocities, in world space.
    pub body: Body,
    pub reserved: Reserved<4>,
}

/// Who works a vehicle's controls.
#[apply(choice)]
pub enum Driver {
    /// The game sets the controls.
    Player,
    /// The automatic driver follows the road, and is put back when it is lost.
    Auto,
    /// Nobody drives, and the vehicle coasts.
    Coast,
    /// The brake is held full on.
    Brake,
    /// The script in the vehicle's scene sets the controls.
    Script,
}

/// Describes a vehicle. One that is all zero is a `grip` car, at the start of the first track, for the game to drive.
#[apply(flat)]
pub struct VehicleDef {
    /// The name that reports call the vehicle by, or null.
    pub name: Text,
    /// The name of the preset to begin from, such as "kart", or null.
    pub preset: Text,
    /// Changes to the preset as TOML, such as "engine.power = 90000". With no preset, this is the text of a vehicle file.
    pub settings: Text,
    /// Where the vehicle starts.
    pub start: Start,
    /// Who works the vehicle's controls.
    pub driver: Choice<Driver>,
    /// Whether the vehicle passes through other vehicles.
    pub is_ghost: Flag,
    pub reserved: Reserved<8>,
}

/// The controls of one vehicle among many.
#[apply(flat)]
pub struct VehicleControls {
    /// The vehicle.
    pub vehicle: VehicleId,
    /// The vehicle's controls.
    pub controls: Controls,
}

/// What a game multiplies a vehicle by for as long as it likes, as for an oil slick or a slipstream. Each is 1 at first,
/// and 0 takes all of it away, so set every one.
#[apply(flat)]
pub struct Scales {
    /// What the tyres' friction is multiplied by.
    pub grip: f32,
    /// What the engine's force is multiplied by.
    pub power: f32,
    /// What the air's drag is multiplied by.
    pub drag: f32,
    /// What the top speed is multiplied by.
    pub speed: f32,
    /// What the top speed is also multiplied by on ground that is not a road.
    pub off_road: f32,
    pub reserved: Reserved<5>,
}

/// Each of the interface's drivers, with the core's.
pub const DRIVERS: [(Driver, race::Driver); 5] = [
    (Driver::Player, race::Driver::Player),
    (Driver::Auto, race::Driver::Auto),
    (Driver::Coast, race::Driver::Coast),
    (Driver::Brake, race::Driver::Brake),
    (Driver::Script, race::Driver::Script),
];

impl Driver {
    fn get(self) -> race::Driver {
        DRIVERS[self as usize].1
    }
}

impl Start {
    /// The start of a vehicle that has these `settings`, in a `scene`.
    fn get(&self, settings: &vehicle::Settings, scene: &Scene) -> Outcome<vehicle::Start> {
        let body = self.body.get()?;
        Ok(match self.kind.get() {
            StartKind::OnTrack => {
                scene.track(self.track)?;
                let track = track::TrackId(self.track as usize);
                vehicle::Start::OnTrack { track, place: self.place.get(), speed: self.speed }
            }
            StartKind::Standing => vehicle::Start::standing(settings, body.position, body.forward())?,
            StartKind::Free => vehicle::Start::Free(body),
            StartKind::AtOrigin => {
                let position = body.position + body.rotation * settings.centre_of_mass;
                vehicle::Start::Free(vehicle::Body { position, ..body })
            }
        })
    }
}

/// Gives the setting of a `vehicle` that has this `key` a new `value`.
fn retune(simulation: &Simulation, vehicle: VehicleId, key: &str, value: Value) -> Outcome {
    let mut game = simulation.lock()?;
    let racer = game.racer(vehicle)?;
    let id = racer.id();
    let mut settings = racer.vehicle().settings().clone();
    settings.set(key, value)?;
    Ok(change!(game, |sim| sim.set_settings(id, settings))?)
}

/// Evaluates an expression with a simulation to change and the id of one of its vehicles, as `change!` does.
macro_rules! act {
    ($simulation:ident, $vehicle:ident, |$sim:ident, $id:ident| $body:expr) => {{
        let mut game = $simulation.lock()?;
        let $id: RacerId = game.racer($vehicle)?.id();
        change!(game, |$sim| $body)
    }};
}

/// Adds a vehicle, with any trailers that its settings have.
#[apply(export)]
fn tb_simulation_add_vehicle(simulation: Handle<Simulation>, def: &VehicleDef, vehicle: Out<VehicleId>) -> Outcome {
    let Model::Vehicle(settings) = keys::model(def.preset.get(), def.settings.get(), "grip")? else {
        return Err(Failure::invalid("this is a train, so add it as one").within("preset"));
    };
    let mut game = simulation.lock()?;
    let start = def.start.get(&settings, &game.scene)?;
    let mut entrant = Entrant::new(*settings, start).with_driver(def.driver.get().get());
    entrant.name = def.name.get().or(def.preset.get()).unwrap_or_default().to_owned();
    entrant.ghost = def.is_ghost.get();
    vehicle.write(change!(game, |sim| sim.add_racer(entrant))?.0 as VehicleId)
}

/// Hands many vehicles to the game, with these controls until they are set again. If an id is wrong, none is changed.
#[apply(export)]
fn tb_simulation_set_controls(simulation: Handle<Simulation>, vehicles: &[VehicleControls]) -> Outcome {
    let mut game = simulation.lock()?;
    vehicles.iter().try_for_each(|item| game.racer(item.vehicle).map(drop))?;
    change!(even_in_a_tick game, |sim| {
        for item in vehicles {
            sim.set_controls(RacerId(item.vehicle as usize), item.controls.get());
        }
    });
    Ok(())
}

/// Takes the vehicle away, with its trailers.
#[apply(export)]
fn tb_vehicle_remove(simulation: Handle<Simulation>, vehicle: VehicleId) -> Outcome {
    act!(simulation, vehicle, |sim, id| sim.remove_racer(id));
    Ok(())
}

/// Hands the vehicle to the game, with these `controls` until they are set again.
#[apply(export)]
fn tb_vehicle_set_controls(simulation: Handle<Simulation>, vehicle: VehicleId, controls: &Controls) -> Outcome {
    let mut game = simulation.lock()?;
    let id = game.racer(vehicle)?.id();
    change!(even_in_a_tick game, |sim| sim.set_controls(id, controls.get()));
    Ok(())
}

/// Hands the vehicle to any `driver`.
#[apply(export)]
fn tb_vehicle_set_driver(simulation: Handle<Simulation>, vehicle: VehicleId, driver: Choice<Driver>) -> Outcome {
    act!(simulation, vehicle, |sim, id| sim.set_driver(id, driver.get().get()));
    Ok(())
}

/// Has the vehicle's automatic driver race with a `skill` from 0 to 1. With a negative one it keeps to its lane, as at first.
#[apply(export)]
fn tb_vehicle_set_skill(simulation: Handle<Simulation>, vehicle: VehicleId, skill: f32) -> Outcome {
    Ok(act!(simulation, vehicle, |sim, id| sim.set_skill(id, (skill >= 0.0).then_some(skill)))?)
}

/// Says whether the vehicle passes through other vehicles.
#[apply(export)]
fn tb_vehicle_set_ghost(simulation: Handle<Simulation>, vehicle: VehicleId, is_ghost: bool) -> Outcome {
    act!(simulation, vehicle, |sim, id| sim.set_ghost(id, is_ghost));
    Ok(())
}

/// Says whether the vehicle is put back by itself when it is lost. At first it is only while the automatic driver has it.
#[apply(export)]
fn tb_vehicle_set_auto_respawn(simulation: Handle<Simulation>, vehicle: VehicleId, respawns: bool) -> Outcome {
    act!(simulation, vehicle, |sim, id| sim.set_respawn(id, respawns));
    Ok(())
}

/// Multiplies the vehicle's grip, power, drag and top speed, until they are set again.
#[apply(export)]
fn tb_vehicle_set_scales(simulation: Handle<Simulation>, vehicle: VehicleId, scales: &Scales) -> Outcome {
    let own = vehicle::Scales::default().with_grip(scales.grip).with_power(scales.power).with_drag(scales.drag);
    act!(simulation, vehicle, |sim, id| sim
        .set_scales(id, own.with_speed(scales.speed).with_off_road(scales.off_road)));
    Ok(())
}

/// Gives the setting that has a dotted `key`, such as "engine.power", a new `value`. The vehicle goes on as it is.
#[apply(export)]
fn tb_vehicle_set_setting(simulation: Handle<Simulation>, vehicle: VehicleId, key: &str, value: f64) -> Outcome {
    retune(&simulation, vehicle, key, value.into())
}

/// Changes any of the vehicle's `settings`, which are given as TOML. If one is wrong, none is changed.
#[apply(export)]
fn tb_vehicle_tune(simulation: Handle<Simulation>, vehicle: VehicleId, settings: &str) -> Outcome {
    retune(&simulation, vehicle, "", keys::changes(Some(settings))?)
}

/// Puts the vehicle at another `start`, with its springs at rest. Its lap goes on from there.
#[apply(export)]
fn tb_vehicle_teleport(simulation: Handle<Simulation>, vehicle: VehicleId, start: &Start) -> Outcome {
    let mut game = simulation.lock()?;
    let racer = game.racer(vehicle)?;
    let id = racer.id();
    let start = start.get(racer.vehicle().settings(), &game.scene)?;
    Ok(change!(game, |sim| sim.teleport(id, start))?)
}

/// Puts the vehicle back at the last place where it could stand, as for a player's reset button.
#[apply(export)]
fn tb_vehicle_respawn(simulation: Handle<Simulation>, vehicle: VehicleId) -> Outcome {
    Ok(act!(simulation, vehicle, |sim, id| sim.respawn(id))?)
}

/// Gives the vehicle an `impulse` in N·s at a `point`, both in world space.
#[apply(export)]
fn tb_vehicle_push(simulation: Handle<Simulation>, vehicle: VehicleId, impulse: Vec3, point: Vec3) -> Outcome {
    act!(simulation, vehicle, |sim, id| sim.push(id, impulse.get(), point.get()));
    Ok(())
}

/// Gives the vehicle full boost for so many `seconds`.
#[apply(export)]
fn tb_vehicle_boost(simulation: Handle<Simulation>, vehicle: VehicleId, seconds: f32) -> Outcome {
    Ok(act!(simulation, vehicle, |sim, id| sim.boost(id, seconds))?)
}

/// Spins the vehicle out, through so many `turns` to the right in so many `seconds`.
#[apply(export)]
fn tb_vehicle_spin_out(simulation: Handle<Simulation>, vehicle: VehicleId, turns: f32, seconds: f32) -> Outcome {
    Ok(act!(simulation, vehicle, |sim, id| sim.spin_out(id, turns, seconds))?)
}
