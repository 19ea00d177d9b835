//! The forces that act at the centre of mass: drag, gravity, downforce and boost.

use glam::Vec3;

use super::adhesion::Adhesion;
use crate::vehicle::Body;
use crate::vehicle::kernel::central::CentralForces;
use crate::vehicle::state::Mode;
use crate::vehicle::tick::Tick;

/// Applies drag, gravity, downforce, the vehicle's own boost and a `zone_boost` in m/s².
#[inline]
pub(in crate::vehicle) fn apply_central_forces(tick: &Tick, adhesion: &Adhesion, zone_boost: f32, body: &mut Body) {
    let Tick { settings, contacts, .. } = tick;
    let mut field = tick.gravity;
    if zone_boost != 0.0
        && let Some(point) =
            contacts.guide_point.as_ref().filter(|_| !contacts.on_track).or(contacts.track_point.as_ref())
    {
        let along_road = point.projection.normal.cross(point.projection.across).as_vec3();
        field += along_road * zone_boost;
    }
    if let Some(plane) = contacts.magnet.filter(|_| contacts.on_ground) {
        let centripetal = contacts.centripetal_acceleration(body.velocity, plane.normal);
        field -= plane.normal * adhesion.load_on_springs(&settings.magnet, centripetal);
    }
    let forces = CentralForces {
        velocity: body.velocity.into(),
        up: tick.axes.y_axis.into(),
        back: tick.axes.z_axis.into(),
        field: field.into(),
        boost: if tick.controls.boost > 0.0 { limited_boost(tick, body) } else { 0.0 },
        drag_scale: tick.scales.drag,
        has_downforce: contacts.on_ground && tick.mode != Mode::Fly,
    };
    body.velocity += Vec3::from(forces.impulse(tick.dynamics, tick.dt));
}

/// The boost control, cut to what takes the vehicle no faster than its boost's top speed.
fn limited_boost(tick: &Tick, body: &Body) -> f32 {
    if tick.settings.boost_speed == 0.0 {
        return tick.controls.boost;
    }
    let speed = (body.velocity - tick.ground_velocity()).length().copysign(body.forward_speed());
    let room = tick.settings.boost_speed * tick.scales.speed - speed;
    tick.controls.boost.min(room / (tick.dynamics.boost * tick.dt)).max(0.0)
}
