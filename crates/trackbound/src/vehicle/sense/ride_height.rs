//! How much higher a vehicle is than at rest on the flat.

use glam::Vec3;

use super::track_point::TrackPoint;
use crate::track::Track;
use crate::vehicle::Body;
use crate::vehicle::contacts::Contacts;
use crate::vehicle::model::Model;
use crate::vehicle::state::Mode;

/// The error by the `contacts`, in metres. It is `None` if a wheel or a thruster has found no ground.
pub(in crate::vehicle) fn sensed_error(model: &Model, mode: Mode, contacts: &Contacts) -> Option<f32> {
    mean_error(model, mode, |index, _| match mode {
        Mode::Hover => Some(contacts.thrusters.hits[index]?.height),
        Mode::Wheels | Mode::Fly => Some(contacts.wheels.get(index)?.height),
    })
}

/// The error over a `track` for a body that is at a `point` of it, in metres.
pub(in crate::vehicle) fn error_over_track(
    model: &Model,
    mode: Mode,
    point: &TrackPoint,
    track: &Track,
    body: &Body,
) -> f32 {
    let height = |_, anchor: Vec3| Some(point.project_arm(track, body.rotation * anchor).place.height as f32);
    mean_error(model, mode, height).unwrap_or_default()
}

/// The mean, over the wheels or thrusters that carry the vehicle, of each one's height less its height at rest. `height`
/// is given the index and the anchor of each.
fn mean_error(model: &Model, mode: Mode, height: impl Fn(usize, Vec3) -> Option<f32>) -> Option<f32> {
    let (total, count) = if mode == Mode::Hover {
        let mounts = model.chassis.thrusters.mounts.iter().enumerate();
        let errors = mounts.clone().map(|(index, mount)| Some(height(index, mount.anchor)? - mount.rest_height));
        (errors.sum::<Option<f32>>()?, mounts.count())
    } else {
        let mounts = model.chassis.wheels.iter().enumerate().filter(|(_, mount)| mount.preload > 0.0);
        let radius = |index: usize| model.settings.wheels[index].radius;
        let errors = mounts.clone().map(|(index, mount)| Some(height(index, mount.anchor)? - radius(index)));
        (errors.sum::<Option<f32>>()?, mounts.count())
    };
    Some(total / count.max(1) as f32)
}
