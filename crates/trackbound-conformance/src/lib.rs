//! The scenes that every host must pass, with one set of limits, at 30, 60, 120 and 240 Hz.
//!
//! In a test file, give [`tests!`] a [`Bench`]. For a [`Host`] that has a `Default`, that is its [`Simulation`]. Each test
//! prints its worst figures, which `--nocapture` shows.

mod bodies;
mod rides;
pub mod roads;
mod trial;

pub use bodies::*;
pub use rides::*;
use trackbound::host::Host;
use trackbound::scene::Stage;
use trackbound::sim::{Racer, Simulation};
use trackbound::track::Network;

/// A world that runs in the host under test.
pub trait Bench {
    /// Whether it has ground other than tracks. If not, a scene leaves out the vehicles that would be on that.
    const HAS_PROPS: bool = true;

    /// A world with all of a `stage` in it, which has not yet ticked.
    fn new(stage: Stage, hz: f64) -> Self;

    /// Runs one tick.
    fn tick(&mut self);

    /// The vehicle that has this place among the stage's entrants.
    fn racer(&self, index: usize) -> &Racer;

    /// The stage's tracks.
    fn tracks(&self) -> &Network;
}

impl<H: Host + Default> Bench for Simulation<H> {
    fn new(stage: Stage, hz: f64) -> Self {
        Self::new(H::default(), stage, hz).unwrap()
    }

    fn tick(&mut self) {
        self.tick();
    }

    fn racer(&self, index: usize) -> &Racer {
        &self.racers()[index]
    }

    fn tracks(&self) -> &Network {
        self.tracks()
    }
}

/// Writes a test for each scene, on this [`Bench`].
#[macro_export]
macro_rules! tests {
    ($bench:ty) => {
        $crate::tests! { $bench:
            a_car_parks_on_a_slope
            a_car_holds_both_sides_of_a_loop
            a_wall_catches_a_car
            a_hovercraft_takes_a_drop_of_400_metres
            a_graze_with_no_friction_keeps_its_speed
            a_grind_keeps_its_speed
            a_crate_sags_a_car
            cars_that_meet_head_on_do_not_pass_through
            a_near_miss_is_no_hit
            a_flat_road_in_short_pieces_has_no_joins
            a_wall_stops_a_fast_car_and_a_post_beside_it_does_not
            steering_is_the_same_far_from_the_origin
            a_platform_carries_a_parked_car
            props_are_where_their_numbers_say
            a_wreck_lands_on_a_tracks_mesh
        }
    };
    ($bench:ty: $($scene:ident)*) => {$(
        #[test]
        fn $scene() {
            $crate::$scene::<$bench>();
        }
    )*};
}
