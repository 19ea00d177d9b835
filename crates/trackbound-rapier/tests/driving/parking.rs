//! Standing still, on any number of wheels.

use trackbound::glam::{Quat, Vec3};

use crate::rig::*;
use crate::roads;

#[test]
fn nothing_creeps_on_twenty_degrees_on_a_track_or_on_the_hosts_ground() {
    let tilt = Quat::from_rotation_x(-20_f32.to_radians());
    let slope = roads::slope(20.0);
    let cases = [(0.0, true), (37.0, true), (90.0, true), (180.0, true), (250.0, true), (90.0, false), (270.0, false)];
    for (hz, count) in TICK_RATES.into_iter().flat_map(|hz| [3, 4, 6, 8].map(|count| (hz, count))) {
        for (heading, braked) in cases {
            let start =
                free(tilt * Vec3::Y * RIDE_HEIGHT, tilt * Quat::from_rotation_y(f32::to_radians(heading)), Vec3::ZERO);
            let settings = on_wheels(count);
            for rig in [
                Rig::new(&slope, &settings, start, hz),
                Rig::off_road(&settings, start, hz).with_slab(Vec3::ZERO, tilt),
            ] {
                let creep = if braked { rig.braked() } else { rig }.run(3.0).drift_over(60.0);
                assert!(creep < 1e-3, "{count} wheels crept {creep} m at {hz} Hz, heading {heading}°, braked {braked}");
            }
        }
    }
}

#[test]
fn a_light_vehicle_stops_dead_and_does_not_chatter() {
    for (hz, count) in TICK_RATES.into_iter().flat_map(|hz| [3, 4, 8].map(|count| (hz, count))) {
        // The tyres stop at once, and the body then rocks. At a ratio of 0.5, on 8 wheels, that is 1.4 mm/s at 0.5 s.
        let mut light = on_wheels(count).with_mass(350.0);
        light.set("wheels.spring.damping_ratio", 0.7).unwrap();
        let mut rig = Rig::new(&roads::field(), &light, on_road(1000.0, 0.0, 0.2), hz).braked();
        let mut last = -0.2_f32;
        let mut flips = 0;
        rig.watch(3.0, |rig| {
            let speed = rig.body().velocity.z;
            flips += u32::from(speed * last < 0.0 && speed.abs().min(last.abs()) > 1e-4 && (speed - last).abs() > 2e-3);
            last = speed;
            assert!(
                rig.sim.time() < 0.5 || rig.speed() < 1e-3,
                "{count} wheels: {} m/s after {} s at {hz} Hz",
                rig.speed(),
                rig.sim.time()
            );
        });
        assert!(flips <= 2, "{count} wheels: {flips} flips at {hz} Hz");
    }
}
