//! Grinding
//!
//! A grinder puts a game's own character on the rails. It needs no simulation.

use std::sync::Arc;

use trackbound::grind::{self, GrindSettings};

use super::generated::GrinderEvent;
use super::math::{NONE, Quat, TrackId, Vec3};
use super::scene::Scene;
use crate::boundary::*;
use crate::keys;

/// Catches, rides and leaves rails for one rider. Any thread may use it, and two that do so at once take turns.
#[apply(handle)]
pub struct Grinder(Locked<(grind::Grinder, Arc<Scene>)>);

/// A character and its player at the start of a tick, in world space. On a rail, only the controls and the gravity count.
#[apply(flat)]
pub struct Rider {
    /// The position of the rider's feet, in metres.
    pub position: Vec3,
    /// The rider's velocity, in m/s.
    pub velocity: Vec3,
    /// The direction in which the rider looks, or zero. It decides the way along a rail that the rider drops straight onto.
    pub facing: Vec3,
    /// The acceleration of gravity, in m/s².
    pub gravity: Vec3,
    /// The player's push along the rail, from -1 (brake) to 1 (faster).
    pub push: f32,
    /// The steering that chooses a branch, from -1 (left) to 1 (right).
    pub steer: f32,
    /// The hop control: -1 is left and 1 is right. Each press is one hop to a parallel rail.
    pub hop: i32,
    /// Whether the rider stands on ground of its own. It then catches a rail only by the button.
    pub is_grounded: Flag,
    /// Whether the grind button is held.
    pub grind: Flag,
    /// Whether the jump button is held. Each press is one jump off the rail.
    pub jump: Flag,
    pub reserved: Reserved<8>,
}

/// Where a rider should be at the end of a tick, in world space.
#[apply(flat)]
pub struct Grind {
    /// The distance along the rail, in metres.
    pub distance: f64,
    /// The position for the rider's feet, in metres.
    pub position: Vec3,
    /// The rotation that turns a model along the rail. It jumps at a corner, so ease towards it.
    pub rotation: Quat,
    /// The rider's velocity, in m/s.
    pub velocity: Vec3,
    /// The rail that the rider is on, or -1.
    pub track: TrackId,
    /// Whether the rider was on a rail for any of the tick. If not, the game moves it, and the other fields are zero.
    pub is_on_rail: Flag,
    pub reserved: Reserved<8>,
}

/// Makes a grinder for the rails of a `scene`, with any changes to its `settings` as TOML.
#[apply(export)]
fn tb_grinder_create(scene: Handle<Scene>, settings: Option<&str>, grinder: New<Grinder>) -> Outcome {
    let mut own = GrindSettings::default();
    own.set("", keys::changes(settings)?)?;
    grinder.write(Grinder(Locked::new((grind::Grinder::new(own)?, scene.share()))))
}

/// Frees a grinder.
#[apply(export)]
fn tb_grinder_free(grinder: Handle<Grinder>) -> Outcome {
    grinder.free()
}

/// Runs a tick of so many `seconds` for a `rider`, and gives where that should be at the end of it.
#[apply(export)]
fn tb_grinder_step(grinder: Handle<Grinder>, rider: &Rider, seconds: f64, grind: Out<Grind>) -> Outcome {
    let mut own = grind::Rider::new(rider.position.wide(), rider.velocity.wide()).with_facing(rider.facing.wide());
    own.gravity = rider.gravity.wide();
    own.grounded = rider.is_grounded.get();
    own.grind = rider.grind.get();
    own.push = rider.push.into();
    own.steer = rider.steer.into();
    own.hop = rider.hop.signum() as i8;
    own.jump = rider.jump.get();
    let (grinder, scene) = &mut *grinder.0.lock()?;
    grind.write(match grinder.step(&own, &scene.stage.tracks, seconds) {
        Some(found) => Grind {
            distance: found.distance,
            position: found.position.into(),
            rotation: found.rotation().as_quat().into(),
            velocity: found.velocity.into(),
            track: found.track.0 as TrackId,
            is_on_rail: true.into(),
            ..Flat::ZERO
        },
        None => Grind { track: NONE, ..Flat::ZERO },
    })
}

/// Gives what happened in the last step.
#[apply(export)]
fn tb_grinder_get_events(grinder: Handle<Grinder>, events: Buffer<GrinderEvent>) -> Outcome {
    events.fill(grinder.0.lock()?.0.events().iter().map(GrinderEvent::of))
}

/// Sets the rider's `speed` along its rail, in m/s. A negative one turns the rider round.
#[apply(export)]
fn tb_grinder_set_speed(grinder: Handle<Grinder>, speed: f64) -> Outcome {
    grinder.0.lock()?.0.set_speed(speed);
    Ok(())
}

/// Says that something stopped the rider a `shortfall` in metres before where the last step put it. It goes back there, and
/// bounces with a `restitution` from 0 to 1.
#[apply(export)]
fn tb_grinder_block(grinder: Handle<Grinder>, shortfall: f64, restitution: f64) -> Outcome {
    let (grinder, scene) = &mut *grinder.0.lock()?;
    grinder.block(&scene.stage.tracks, shortfall, restitution);
    Ok(())
}

/// Lets go of the rail. The rider keeps the velocity that the last step gave it.
#[apply(export)]
fn tb_grinder_release(grinder: Handle<Grinder>) -> Outcome {
    let (grinder, scene) = &mut *grinder.0.lock()?;
    grinder.release(&scene.stage.tracks);
    Ok(())
}

/// Takes the rails of another `scene` in place of its own. `new_ids` has the id that each old track has there, or -1 if it is gone.
#[apply(export)]
fn tb_grinder_set_tracks(grinder: Handle<Grinder>, scene: Handle<Scene>, new_ids: &[TrackId]) -> Outcome {
    let (grinder, own) = &mut *grinder.0.lock()?;
    grinder.follow_tracks(&own.fates_in(&scene, new_ids)?);
    *own = scene.share();
    Ok(())
}
