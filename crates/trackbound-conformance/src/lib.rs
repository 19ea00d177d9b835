//! The scenes that every host must pass, with one set of limits, at 30, 60, 120 and 240 Hz.
//!
//! In a test file, give [`tests!`] a [`Bench`]. For a [`Host`] that has a `Default`, that is its [`Simulation`]. Each test
//! prints its worst figures, which `--nocapture` shows.
//!
//! If your engine gives a game no turn after its step, also implement [`SplitTick`] and run
//! [`a_late_settle_changes_nothing`]. A [`Simulation`] has both traits already, so these two lines run every scene:
//!
//! ```ignore
//! trackbound_conformance::tests!(Simulation<YourHost>);
//! trackbound_conformance::tests!(Simulation<YourHost>: a_late_settle_changes_nothing);
//! ```

mod bodies;
mod late_settle;
mod loose;
mod rides;
pub mod roads;
mod scenery;
mod towing;
mod trial;

pub use bodies::*;
pub use late_settle::a_late_settle_changes_nothing;
pub use loose::*;
pub use rides::*;
pub use scenery::*;
pub use towing::*;
use trackbound::host::Host;
use trackbound::scene::Stage;
use trackbound::sim::{Racer, Simulation};
use trackbound::track::Network;
use trackbound::vehicle::Controls;

/// A bench is a world that runs in the host under test.
pub trait Bench {
    /// Says whether the world can have ground other than tracks. If not, a scene leaves out the vehicles that need it.
    const HAS_PROPS: bool = true;

    /// Builds a world with all of a `stage` in it, to tick at `hz`. It has not yet ticked.
    fn new(stage: Stage, hz: f64) -> Self;

    /// Runs one tick.
    fn tick(&mut self);

    /// Returns the vehicle at an `index` among the stage's entrants.
    fn racer(&self, index: usize) -> &Racer;

    /// Returns the stage's tracks.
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

/// A [`Bench`] whose tick can be run in two halves, with a player's controls set between any two.
///
/// [`begin_tick_and_step`](Self::begin_tick_and_step) and then [`end_tick`](Self::end_tick) must do what
/// [`Bench::tick`] does.
pub trait SplitTick: Bench {
    /// Runs [`Simulation::begin_tick`], and then the engine's own step.
    fn begin_tick_and_step(&mut self);

    /// Runs [`Simulation::end_tick`], in which the vehicles settle.
    fn end_tick(&mut self);

    /// Hands the vehicle at an `index` among the stage's entrants to a player, as [`Simulation::set_controls`] does.
    fn set_controls(&mut self, index: usize, controls: Controls);
}

impl<H: Host + Default> SplitTick for Simulation<H> {
    fn begin_tick_and_step(&mut self) {
        self.begin_tick();
        let gravity = self.gravity();
        let dt = self.dt() as f32;
        self.host_mut().advance(gravity, dt);
    }

    fn end_tick(&mut self) {
        self.end_tick();
    }

    fn set_controls(&mut self, index: usize, controls: Controls) {
        self.set_controls(self.racers()[index].id(), controls);
    }
}

/// Writes a test for each scene that needs only a [`Bench`].
///
/// To choose the scenes, name them after a colon: `tests!(YourBench: a_wall_catches_a_car a_near_miss_is_no_hit)`. That is
/// also the way to run [`a_late_settle_changes_nothing`], which needs a [`SplitTick`].
#[macro_export]
macro_rules! tests {
    ($bench:ty) => {
        $crate::with_every_scene!(tests, $bench);
    };
    ($bench:ty: $($scene:ident)*) => {$(
        #[test]
        fn $scene() {
            $crate::$scene::<$bench>();
        }
    )*};
}

/// Calls one of this crate's macros with a bench and the name of each scene that needs only a [`Bench`].
#[doc(hidden)]
#[macro_export]
macro_rules! with_every_scene {
    ($call:ident, $bench:ty) => {
        $crate::$call! { $bench:
            a_car_parks_on_a_slope
            a_car_holds_both_sides_of_a_loop
            a_wall_catches_a_car
            a_hovercraft_takes_a_drop_of_400_metres
            a_graze_with_no_friction_keeps_its_speed
            a_grind_keeps_its_speed
            a_crate_sags_a_car
            cars_that_meet_head_on_do_not_pass_through
            a_near_miss_is_no_hit
            a_bump_goes_by_weight_and_bounce
            a_trailer_follows_its_tractor_round_a_circle
            a_wall_stops_a_tractor_and_its_trailer
            a_flat_road_in_short_pieces_has_no_joins
            a_wall_stops_a_fast_car_and_a_post_beside_it_does_not
            steering_is_the_same_far_from_the_origin
            a_platform_carries_a_parked_car
            props_are_where_their_numbers_say
            a_wreck_lands_on_a_tracks_mesh
            any_wall_is_a_barrier
            a_car_steps_up_a_kerb_and_not_a_wall
            a_loop_of_triangles_keeps_its_speed
            a_wreck_slides_across_a_mesh_without_catching
            a_start_on_a_guide_stands_on_the_real_ground
            debris_does_not_throw_a_car
            a_fast_hull_strikes_only_the_loose_body_in_its_way
            a_car_stands_still_on_a_loose_slab
            a_hovercraft_pushes_a_crate
            a_pile_up_stays_on_the_floor
            a_board_stays_on_moving_waves
        }
    };
}

/// Lists some scenes, each with its name.
#[doc(hidden)]
#[macro_export]
macro_rules! named_scenes {
    ($bench:ty: $($scene:ident)*) => {
        vec![$((stringify!($scene), $crate::$scene::<$bench> as fn())),*]
    };
}

/// Each scene that needs only a [`Bench`], with its name. This is for an engine that Rust's tests cannot start, and that
/// must run the scenes itself. A scene panics if it fails.
pub fn scenes<B: Bench>() -> Vec<(&'static str, fn())> {
    with_every_scene!(named_scenes, B)
}
