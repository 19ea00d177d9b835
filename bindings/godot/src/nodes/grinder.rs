//! Grinding, for a character that the game moves.

use godot::classes::notify::Node3DNotification;
use godot::classes::{CharacterBody3D, PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D};
use godot::prelude::*;
use trackbound::grind::{Grind, Grinder, Rider};
use trackbound::track::Fate;

use super::controls::HeldControls;
use super::{parent_of, warning_unless};
use crate::convert::{Split, ToCore, ToEngine};
use crate::generated::GRINDER_SIGNALS;
use crate::log;
use crate::resources::revision::Watch;
use crate::resources::settings::TrackboundGrindSettings;
use crate::world::signals::Emission;
use crate::world::{Arrival, Membership, State};

/// A wall stops a rider if the cosine from its normal to the way back along the rail is over this.
const HEAD_ON: f32 = 0.5;

grinder_class! {
    /// Lets the `CharacterBody3D` that is its parent catch and ride any rail. Put it at the character's feet.
    ///
    /// In `_physics_process`, call [method move_and_grind], and call `move_and_slide` only if that returns `false`. The
    /// throttle pushes, the steering picks a branch, the strafe hops to the next rail, and the jump leaves.
    #[derive(GodotClass)]
    #[class(tool, init, base = Node3D)]
    pub struct TrackboundGrinder3D {
        /// How the character catches, rides and leaves a rail.
        #[export]
        #[var(set)]
        settings: Option<Gd<TrackboundGrindSettings>>,
        /// Whether the character is turned to face along the rail, and to stand up from it.
        #[export]
        #[init(val = true)]
        turns_character: bool,

        controls: HeldControls,
        core: Grinder,
        /// The watch on the settings, once they have been taken up.
        watch: Option<Watch>,
        membership: Option<Membership>,
        base: Base<Node3D>,
    }

    set_settings(settings: Option<Gd<TrackboundGrindSettings>>),
}

#[godot_api(secondary)]
impl TrackboundGrinder3D {
    /// Catches, rides or leaves a rail for one physics tick. Returns `true` if a rail has moved the character and set its
    /// `velocity`. A wall across the rail stops it.
    #[func(gd_self)]
    fn move_and_grind(mut this: Gd<Self>) -> bool {
        let Some(mut character) = parent_of::<CharacterBody3D>(&this).filter(|parent| parent.is_inside_tree()) else {
            log::error(&this.upcast(), "this must be a child of a CharacterBody3D that is in the tree");
            return false;
        };
        let (moved, emissions) = this.bind_mut().step(&character).unwrap_or_default();
        if let Some((transform, velocity)) = moved {
            character.set_global_transform(transform);
            character.set_velocity(velocity);
        }
        for emission in emissions {
            emission.emit();
        }
        moved.is_some()
    }

    /// Returns whether the character is on a rail.
    #[func]
    fn is_grinding(&self) -> bool {
        self.core.is_grinding()
    }

    /// Returns the node of the rail that the character is on, or `null`.
    #[func]
    fn get_track(&self) -> Option<Gd<Node3D>> {
        self.membership.as_ref()?.read(|state| Gd::try_from_instance_id(state.tracks.owner(self.core.place()?.0)?).ok())
    }

    /// Returns how far the character is along its rail, in metres.
    #[func]
    fn get_distance(&self) -> f64 {
        self.core.place().map_or(0.0, |(_, distance)| distance)
    }

    /// Returns the character's speed along its rail, in m/s.
    #[func]
    fn get_speed(&self) -> f64 {
        self.core.speed().unwrap_or_default()
    }

    /// Gives the character a `speed` along its rail, in m/s. Negative turns it round.
    #[func]
    fn set_speed(&mut self, speed: f64) {
        self.core.set_speed(speed);
    }

    /// Lets go of the rail. Call it before you move the character yourself, as for a respawn.
    #[func]
    fn release(&mut self) {
        let Self { membership, core, .. } = self;
        membership.as_ref().and_then(|membership| {
            membership.read(|state| {
                core.release(state.sim.tracks());
                Some(())
            })
        });
    }
}

#[godot_api]
impl INode3D for TrackboundGrinder3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.membership = Membership::join(&self.to_gd().upcast(), Arrival::Grinder(self.to_gd()));
            }
            Node3DNotification::EXIT_TREE => {
                self.membership = None;
                self.core = Grinder::default();
                self.invalidate();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warning_unless(
            parent_of::<CharacterBody3D>(&self.base()).is_some(),
            "This must be a child of a CharacterBody3D.",
        )
    }
}

/// A character's new global transform, and its velocity.
type Move = (Transform3D, Vector3);

impl TrackboundGrinder3D {
    fn invalidate(&mut self) {
        self.watch = None;
    }

    /// Keeps the grinder on its rail when the tracks have these `fates`.
    pub fn follow_tracks(&mut self, fates: &[Fate]) {
        self.core.follow_tracks(fates);
    }

    fn follow_settings(&mut self) {
        if self.watch.as_ref().is_none_or(Watch::is_out_of_date) {
            self.watch = Some(TrackboundGrindSettings::watch(self.settings.as_ref()));
            let settings = self.settings.as_ref().map(|settings| settings.bind().build()).transpose();
            let outcome = settings.and_then(|settings| self.core.set_settings(settings.unwrap_or_default()));
            log::report(&self.to_gd().upcast(), outcome);
        }
    }

    /// Steps the grinder, and gives the `character`'s move if it has one, and the signals to emit.
    fn step(&mut self, character: &Gd<CharacterBody3D>) -> Option<(Option<Move>, Vec<Emission>)> {
        self.follow_settings();
        let dt = character.get_physics_process_delta_time();
        let start = character.get_global_transform();
        let Split { rotation, stretch, .. } = Split::of(start)?;
        let feet = self.base().get_position();
        let id = self.base().instance_id();
        let precise = |vector: Vector3| vector.to_core().as_dvec3();
        let rider = Rider::new(precise(start * feet), precise(character.get_velocity()))
            .with_facing(precise(-start.basis.col_c()));
        let mut rider = self.controls.take().guide(rider);
        rider.gravity = precise(character.get_gravity());
        rider.grounded = character.is_on_floor() && !self.core.is_grinding();

        let Self { membership, core, turns_character, .. } = self;
        membership.as_ref()?.read(|state| {
            let moved = core.step(&rider, state.sim.tracks(), dt).map(|grind| {
                let rotation =
                    if *turns_character { grind.turn(rotation, Grind::TURNING_TIME, dt as f32) } else { rotation };
                let basis = (trackbound::glam::Mat3::from_quat(rotation) * stretch).to_engine();
                let goal = Transform3D::new(basis, grind.position.to_engine() - basis * feet);
                let Some(short) = shortfall(character, goal.origin - start.origin, state) else {
                    return (goal, grind.velocity.to_engine());
                };
                core.block(state.sim.tracks(), short.length().into(), 0.0);
                (goal.translated(-short), Vector3::ZERO)
            });
            let emissions = core.events().iter().filter_map(|event| state.emission(id, event, GRINDER_SIGNALS));
            Some((moved, emissions.collect()))
        })
    }
}

/// The part of a `motion` that a wall keeps a `character` from making. Tracks are no walls to a rider.
fn shortfall(character: &Gd<CharacterBody3D>, motion: Vector3, state: &State) -> Option<Vector3> {
    let mut test = PhysicsTestMotionParameters3D::new_gd();
    test.set_from(character.get_global_transform());
    test.set_motion(motion);
    test.set_exclude_bodies(&state.tracks.collider_rids().collect());
    let result = PhysicsTestMotionResult3D::new_gd();
    let is_hit = PhysicsServer3D::singleton().body_test_motion_ex(character.get_rid(), &test).result(&result).done();
    let is_head_on = is_hit && result.get_collision_normal().dot(-motion.normalized_or_zero()) > HEAD_ON;
    is_head_on.then(|| result.get_remainder())
}
