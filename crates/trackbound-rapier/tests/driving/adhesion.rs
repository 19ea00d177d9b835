//! Every kind of curved surface, at every speed, either way.

use trackbound::glam::{Quat, Vec3};
use trackbound::layout::Piece;
use trackbound::track::{Place, Section, Track};
use trackbound::vehicle::{Controls, State};

use crate::rig::*;
use crate::roads;

fn cases() -> impl Iterator<Item = (f64, f32)> {
    let speeds = [10.0_f32, 30.0, 60.0, 100.0, 200.0, 300.0].into_iter().flat_map(|speed| [speed, -speed]);
    speeds.flat_map(|speed| TICK_RATES.map(|hz| (hz, speed)))
}

/// The greatest ride error in `seconds`, and the share by which the speed changed. `steer` is called after each tick.
fn ride(mut rig: Rig, seconds: f64, case: &str, steer: impl Fn(&mut Rig)) -> (f32, f32) {
    let start = rig.speed();
    let mut error = 0.0_f32;
    rig.watch(seconds, |rig| {
        error = error.max(rig.ride_error().abs());
        assert!(rig.vehicle().state() == State::Magnet && rig.tally().hull_strikes == 0, "{case}: {:?}", rig.place());
        steer(rig);
    });
    (error, (rig.speed() / start - 1.0).abs())
}

/// Ideal steering: points the velocity and the nose along a lane, at the same speed, by way of the next tick's place.
fn hold_lane(rig: &mut Rig, track: &Track, offset: f64) {
    let place = rig.place();
    let dt = rig.sim.dt() as f32;
    let frame = track.surface(place);
    let up = frame.up.as_vec3();
    let along = frame.forward.as_vec3();
    let right = frame.right.as_vec3();
    rig.nudge(|body| {
        let rising = body.velocity.dot(up);
        let speed = body.velocity.reject_from(up).length().copysign(body.velocity.dot(along));
        let lane =
            |metres: f32| track.surface(Place::new(place.distance + f64::from(metres), offset, place.height)).position;
        let way = (along * speed * dt + right * (lane(speed * dt).as_vec3() - body.position).dot(right)).normalize();
        body.velocity = way * speed.abs() + up * rising;
        body.rotation = Quat::from_rotation_arc(body.forward().reject_from(up).normalize(), along) * body.rotation;
    });
}

#[test]
fn a_corkscrew_holds_a_car_on_its_centre_line_and_five_metres_off() {
    let track = roads::corkscrew();
    for ((hz, speed), offset) in cases().flat_map(|case| [(case, 0.0), (case, 5.0)]) {
        let case = format!("{speed} m/s, {offset} m off, {hz} Hz");
        let rig = Rig::unmeshed(
            &track,
            &car(&[("tyres.friction", 0.0), ("stability.frequency", 0.0)]),
            on_road(2000.0, offset, speed),
            hz,
        );
        let (error, change) = ride(rig, 5.0, &case, |rig| hold_lane(rig, &track, offset));
        assert!(error <= 0.02 && change <= 2e-4, "{case}: {error} m, {change}");
    }
}

#[test]
fn both_sides_of_a_pipe_hold_a_car_that_winds_round_at_45_degrees() {
    for section in [Section::inside_pipe(8.0), Section::outside_pipe(8.0)] {
        let track = roads::line(-Vec3::Z.as_dvec3() * 1500.0, section, true);
        for (hz, speed) in cases() {
            let case = format!("curl {}, {speed} m/s, {hz} Hz", section.curl);
            let mut rig = Rig::unmeshed(&track, &car(&[]), on_road(1500.0, 0.0, speed), hz);
            let yaw = Quat::from_rotation_y(std::f32::consts::FRAC_PI_4);
            rig.nudge(|body| (body.rotation, body.velocity) = (yaw * body.rotation, yaw * body.velocity));
            // Turned, its wheels are (0.8² + 1.3²)/2 from the floor's line in the mean square, and not 0.8².
            let lift = (0.5 * (0.64 + 1.69) - 0.64) / (2.0 * (8.0 * section.curl.signum() as f32 - 0.35));
            rig.nudge(|body| body.position.y += lift);
            let (error, change) = ride(rig, 5.0, &case, |_| ());
            let allowed = if speed.abs() == 300.0 && hz == 30.0 { 0.01 } else { 2e-4 };
            assert!(error <= 0.02 && change <= allowed, "{case}: {error} m, {change}");
        }
    }
}

#[test]
fn a_turn_on_a_sphere_holds() {
    let track = roads::hoop(20.0, true, Section::flat(40.0).with_curl(-2.0), true);
    for (hz, speed) in cases() {
        let case = format!("{speed} m/s, {hz} Hz");
        let rig = Rig::unmeshed(
            &track,
            &car(&[("tyres.friction", 0.0), ("stability.frequency", 0.0)]),
            on_road(0.0, 8.0, speed),
            hz,
        );
        let (error, change) = ride(rig, 5.0, &case, |rig| hold_lane(rig, &track, 8.0));
        assert!(error <= 0.005 && change <= 2e-4, "{case}: {error} m, {change}");
    }
}

#[test]
fn a_sudden_crest_or_dip_holds() {
    for angle in [-1.5, 1.5] {
        let track = roads::magnetic(
            Section::flat(12.0),
            &[Piece::straight(400.0), Piece::pitch(angle, 20.0).with_ease(0.0), Piece::straight(400.0)],
        );
        for (hz, speed) in cases() {
            let case = format!("{angle} radians, {speed} m/s, {hz} Hz");
            let rig =
                Rig::unmeshed(&track, &car(&[]), on_road(415.0 - f64::from(speed.signum() * 30.7), 0.0, speed), hz);
            let (error, change) = ride(rig, (150.0 / f64::from(speed.abs())).clamp(1.0, 7.0), &case, |_| ());
            assert!(error <= 1.3 * 1.3 / 40.0 + 0.01 && change <= 2e-4, "{case}: {error} m, {change}");
        }
    }
}

#[test]
fn a_car_stays_on_while_it_drifts_boosts_and_brakes() {
    let cylinder = roads::hoop(30.0, true, Section::flat(2000.0), true);
    for hz in TICK_RATES {
        let mut rig = Rig::unmeshed(&cylinder, &preset("drift"), on_road(0.0, 0.0, 30.0), hz);
        let drifting = throttle(1.0).with_steer(1.0).with_handbrake(1.0);
        for controls in
            [drifting, drifting.with_boost(1.0), throttle(1.0).with_boost(1.0), Controls::default().with_brake(1.0)]
        {
            assert!(
                rig.drive(controls).peak(3.0, Rig::ride_error) < 0.02
                    && rig.vehicle().is_drifting() == (controls.throttle > 0.0),
                "{controls:?} at {hz} Hz"
            );
        }
        assert_eq!((rig.vehicle().state(), rig.tally().hull_strikes), (State::Magnet, 0));
    }
}
