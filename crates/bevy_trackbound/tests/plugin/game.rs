//! A headless app whose frames are each one tick long.

use std::time::Duration;

use avian3d::prelude as avian;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude as rapier;
use bevy_trackbound::Cast;
use bevy_trackbound::prelude::*;
use trackbound::scene::Stage;
use trackbound::sim::Racer;
use trackbound::track::{self, Network};
use trackbound::vehicle::Settings;
use trackbound_conformance::Bench;

pub const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];
pub const ENGINES: [Engine; 2] = [Engine::Avian, Engine::Rapier];
pub const HOSTS: [Engine; 3] = [Engine::Avian, Engine::Rapier, Engine::None];
pub const G: f32 = 9.80665;
/// The height of the `grip` car's centre of mass at rest, in metres.
pub const RIDE_HEIGHT: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    Avian,
    Rapier,
    None,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Fixed,
    Sensor,
    Kinematic,
    Dynamic,
}

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    pub app: App,
    pub engine: Engine,
    pub hz: f64,
}

impl Game {
    pub fn new(engine: Engine, hz: f64) -> Self {
        Self::with(engine, hz, |_| ())
    }

    /// `prepare` comes before our plugin and the engine's.
    pub fn with(engine: Engine, hz: f64, prepare: impl FnOnce(&mut App)) -> Self {
        // Worlds this small spend most of a tick in waking other threads.
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(1).build());
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin));
        prepare(&mut app);
        app.add_plugins(TrackboundPlugin).insert_resource(Time::<Fixed>::from_hz(hz));
        match engine {
            Engine::Avian => app.add_plugins(avian::PhysicsPlugins::default()),
            Engine::Rapier => app.add_plugins(rapier::RapierPhysicsPlugin::<()>::default().in_fixed_schedule()),
            Engine::None => &mut app,
        };
        app.finish();
        app.cleanup();
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let mut game = Self { app, engine, hz };
        game.world_mut().resource_mut::<Trackbound>().set_gravity(Vec3::NEG_Y * G);
        game.frame(0.0);
        game
    }

    /// A frame of so many ticks, or parts of one.
    pub fn frame(&mut self, ticks: f64) -> &mut Self {
        let tick = self.world().resource::<Time<Fixed>>().timestep();
        let length = Duration::from_nanos((tick.as_nanos() as f64 * ticks) as u64);
        self.insert_resource(TimeUpdateStrategy::ManualDuration(length)).update();
        self
    }

    pub fn watch(&mut self, seconds: f64, mut look: impl FnMut(&mut Self)) -> &mut Self {
        for _ in 0..(seconds * self.hz).round() as u32 {
            look(self.frame(1.0));
        }
        self
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        self.watch(seconds, |_| ())
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.world_mut().resource_mut::<Assets<A>>().add(asset)
    }

    pub fn lay(&mut self, track: track::Track) -> Entity {
        let track = Track(self.add(track));
        self.spawn(track)
    }

    /// The `grip` car with no losses.
    pub fn car(&mut self, bundle: impl Bundle) -> Entity {
        let vehicle = Vehicle(self.add(Settings::grip().lossless()));
        self.spawn((vehicle, bundle))
    }

    /// One of the game's own colliders.
    pub fn block(&mut self, kind: Kind, size: Vec3, at: Vec3) -> Entity {
        let entity = self.spawn(Transform::from_translation(at));
        self.embody(entity, kind, size)
    }

    pub fn embody(&mut self, entity: Entity, kind: Kind, size: Vec3) -> Entity {
        if self.engine == Engine::Avian {
            use avian::RigidBody::*;
            self.entity(entity).insert([Static, Static, Kinematic, Dynamic][kind as usize]);
        } else {
            use rapier::RigidBody::*;
            let body = [Fixed, Fixed, KinematicVelocityBased, Dynamic][kind as usize];
            self.entity(entity).insert((body, rapier::Velocity::zero()));
        }
        self.add_box(entity, size);
        if kind == Kind::Sensor {
            self.make_sensor(entity);
        }
        entity
    }

    /// Gives an entity a collider, and no body.
    pub fn add_box(&mut self, entity: Entity, size: Vec3) {
        match self.engine {
            Engine::Avian => self.entity(entity).insert(avian::Collider::cuboid(size.x, size.y, size.z)),
            _ => self.entity(entity).insert(rapier::Collider::cuboid(0.5 * size.x, 0.5 * size.y, 0.5 * size.z)),
        };
    }

    pub fn make_sensor(&mut self, entity: Entity) {
        match self.engine {
            Engine::Avian => self.entity(entity).insert(avian::Sensor),
            _ => self.entity(entity).insert(rapier::Sensor),
        };
    }

    pub fn floor(&mut self) -> Entity {
        self.block(Kind::Fixed, vec3(900.0, 2.0, 900.0), Vec3::NEG_Y)
    }

    /// By the engine's own component, or with no engine by ours.
    pub fn set_velocity(&mut self, entity: Entity, velocity: Vec3) {
        match self.engine {
            Engine::Avian => self.entity(entity).insert(avian::LinearVelocity(velocity)),
            Engine::Rapier => self.entity(entity).insert(rapier::Velocity::linear(velocity)),
            Engine::None => self.entity(entity).insert(Motion::linear(velocity)),
        };
    }

    pub fn velocity(&self, entity: Entity) -> Vec3 {
        match self.engine {
            Engine::Avian => self.get::<avian::LinearVelocity>(entity).0,
            Engine::Rapier => self.get::<rapier::Velocity>(entity).linear,
            Engine::None => self.get::<Motion>(entity).velocity,
        }
    }

    #[track_caller]
    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn has<C: Component>(&self, entity: Entity) -> bool {
        self.world().get::<C>(entity).is_some()
    }

    pub fn all<C: Component>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, With<C>>().iter(self.world()).collect()
    }

    /// Where it is drawn, which after a whole number of ticks is a tick ago.
    pub fn drawn(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn part(&self, owner: Entity, part: Part) -> Option<Entity> {
        self.get::<Children>(owner).iter().find(|&child| self.world().get(child) == Some(&part))
    }

    pub fn core(&self) -> &Trackbound {
        self.world().resource()
    }

    #[track_caller]
    pub fn racer(&self, vehicle: Entity) -> &Racer {
        self.core().racer(vehicle).unwrap()
    }

    pub fn position(&self, vehicle: Entity) -> Vec3 {
        self.racer(vehicle).body().position.to_bevy()
    }

    pub fn speed(&self, entity: Entity) -> f32 {
        self.get::<Readout>(entity).speed
    }
}

impl std::fmt::Display for Game {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:?} at {} Hz", self.engine, self.hz)
    }
}

/// A game on each of these engines at each tick rate.
pub fn games<const N: usize>(engines: [Engine; N]) -> impl Iterator<Item = Game> {
    engines.into_iter().flat_map(|engine| TICK_RATES.into_iter().map(move |hz| Game::new(engine, hz)))
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, within: f32, game: &Game) {
    assert!((found - expected).abs() <= within, "{found}, and not {expected}, in {game}");
}

/// A whole scene, in Avian or else in bevy_rapier.
pub struct Staged<const RAPIER: bool>(Game, Vec<Entity>);

impl<const RAPIER: bool> Bench for Staged<RAPIER> {
    fn new(stage: Stage, hz: f64) -> Self {
        let mut game = Game::new(ENGINES[usize::from(RAPIER)], hz);
        let track = Track(game.add(stage));
        let scene = game.spawn((track, WholeScene));
        let cast = game.frame(0.0).get::<Cast>(scene).to_vec();
        Self(game, cast)
    }

    fn tick(&mut self) {
        self.0.frame(1.0);
    }

    fn racer(&self, index: usize) -> &Racer {
        self.0.racer(self.1[index])
    }

    fn tracks(&self) -> &Network {
        self.0.core().tracks()
    }
}
