//! The forces that act at the centre of mass: drag, gravity, downforce and boost.

use super::adhesion::Adhesion;
use crate::vehicle::Body;
use crate::vehicle::laws::engine::kept_by_drag;
use crate::vehicle::state::Mode;
use crate::vehicle::tick::Tick;

/// Applies drag, gravity, downforce, the vehicle's own boost and a `zone_boost` in m/s².
#[inline]
pub(in crate::vehicle) fn apply_central_forces(tick: &Tick, adhesion: &Adhesion, zone_boost: f32, body: &mut Body) {
    let Tick { settings, chassis, contacts, .. } = tick;
    let back = tick.axes.z_axis;
    let up = tick.axes.y_axis;
    let mut acceleration = tick.gravity - back * (tick.controls.boost * settings.boost_force / settings.mass);
    if chassis.downforce > 0.0 && contacts.on_ground && tick.mode != Mode::Fly {
        let speed = body.velocity.dot(back);
        acceleration -= up * (chassis.downforce * speed * speed);
    }
    if zone_boost != 0.0
        && let Some(point) =
            contacts.guide_point.as_ref().filter(|_| !contacts.on_track).or(contacts.track_point.as_ref())
    {
        let along_road = point.projection.normal.cross(point.projection.across).as_vec3();
        acceleration += along_road * zone_boost;
    }
    if let Some(plane) = contacts.magnet.filter(|_| contacts.on_ground) {
        let centripetal = contacts.centripetal_acceleration(body.velocity, plane.normal);
        acceleration -= plane.normal * adhesion.load_on_springs(&settings.magnet, centripetal);
    }
    let kept = kept_by_drag(body.velocity.length(), chassis.drag * tick.scales.drag, tick.dt);
    body.velocity = body.velocity * kept + acceleration * tick.dt;
}
