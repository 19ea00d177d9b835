//! The same vehicle in Rapier and in a fleet.

use trackbound::fleet::Fleet;
use trackbound::race::Entrant;
use trackbound::scene::Stage;
use trackbound::sim::{Event, RacerId, Simulation};
use trackbound::track::{Network, Track};
use trackbound::vehicle::Controls;
use trackbound_rapier::RapierHost;

use crate::yard::*;

/// The last field has the events of each so far, with their times.
pub struct Twins(pub Simulation<RapierHost>, pub Fleet, pub [Vec<(f64, Event)>; 2]);

impl Twins {
    pub fn new(track: &Track, entrant: Entrant, hz: f64) -> Self {
        let stage = Stage::new(Network::new([track.clone()])).with_entrant(entrant.clone());
        let sim = Simulation::new(RapierHost::new(), stage, hz).unwrap();
        Self(sim, fleet(track, at_hz(hz).with_events(true), [entrant]), Default::default())
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        let hz = self.0.hz();
        let ticks = (seconds * hz).round() as u32;
        for _ in 0..ticks {
            self.0.tick();
            self.2[0].extend(self.0.events().iter().map(|&(_, event)| (self.0.time(), event)));
        }
        self.1.run(ticks);
        self.2[1].extend(self.1.events().map(|event| (event.tick as f64 / hz, event.kind)));
        self
    }

    /// Holds the five controls that a car has on the ground.
    pub fn play(&mut self, seconds: f64, [throttle, brake, steer, handbrake, boost]: [f32; 5]) -> &mut Self {
        let controls = Controls::default().with_throttle(throttle).with_brake(brake).with_steer(steer);
        self.0.set_controls(RacerId(0), controls.with_handbrake(handbrake).with_boost(boost));
        self.1.control(&EVERY_CONTROL[..5], &[throttle, brake, steer, handbrake, boost]).unwrap();
        self.run(seconds)
    }

    /// Holds all the controls.
    pub fn hold(&mut self, seconds: f64, controls: Controls) -> &mut Self {
        let Controls { throttle, brake, steer, handbrake, boost, pitch, roll, strafe, left_brake, right_brake, .. } =
            controls;
        let axes = [throttle, brake, steer, handbrake, boost, pitch, roll, strafe, left_brake, right_brake];
        let buttons = [controls.jump, controls.fly, controls.hover, controls.grind].map(f32::from);
        self.0.set_controls(RacerId(0), controls);
        self.1.control(&EVERY_CONTROL, &[&axes[..], &[controls.shift.into()], &buttons].concat()).unwrap();
        self.run(seconds)
    }

    /// They are within so many `metres`, and the fleet took no more than this share of its steps `alone`.
    #[track_caller]
    pub fn agree(&self, what: &str, metres: f32, alone: f64) {
        let gap = self.0.racers()[0].body().position.distance(self.1.body(0).unwrap().position);
        let figures = format!("{what} at {} Hz: {gap} m apart, {} alone", self.0.hz(), share_alone(&self.1));
        println!("{figures}");
        assert!(gap <= metres && share_alone(&self.1) <= alone, "{figures}");
    }

    /// They are turned from each other by no more than so many `degrees`.
    #[track_caller]
    pub fn face_alike(&self, what: &str, degrees: f32) {
        let angle = self.0.racers()[0].body().rotation.angle_between(self.1.body(0).unwrap().rotation).to_degrees();
        println!("{what} at {} Hz: {angle} degrees apart", self.0.hz());
        assert!(angle <= degrees, "{what} at {} Hz: {angle} degrees apart", self.0.hz());
    }
}
