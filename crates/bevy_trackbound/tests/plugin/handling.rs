//! Trailers, items and bumps.

use bevy::prelude::*;
use bevy_trackbound::prelude::*;
use trackbound::track::Section;
use trackbound_conformance::roads;

use crate::game::*;

fn spawn(game: &mut Game, preset: &str, place: OnTrack) -> Entity {
    let vehicle = game.spawn((Vehicle::preset(preset).unwrap(), place));
    game.frame(1.0);
    vehicle
}

#[test]
fn a_trailer_is_an_entity_that_starts_respawns_and_goes_with_its_tractor() {
    for mut game in games(HOSTS) {
        game.lay(roads::ring(80.0, Section::default()));
        let semi = spawn(&mut game, "semi", OnTrack::at(0.0));
        game.entity(semi).insert(AutoDriver::default());
        let [trailer] = game.run(8.0).all::<Trailer>()[..] else { panic!("there must be one trailer") };
        assert_eq!(game.get::<Trailer>(trailer).tractor, semi);
        assert!(game.part(trailer, Part::Wheel(1)).is_some() && game.get::<Motion>(trailer).velocity.length() > 8.0);
        for _ in 0..2 {
            let apart = game.get::<Transform>(trailer).translation.distance(game.get::<Transform>(semi).translation);
            assert_near(apart, 6.6, 0.1, &game);
            game.world_mut().resource_mut::<Trackbound>().respawn(semi).unwrap();
            game.run(0.5);
        }
        assert_eq!(game.racer(semi).tally().barrier_hits, 0);
        game.entity(semi).despawn();
        assert!(game.run(0.2).all::<Trailer>().is_empty());
    }
}

#[test]
fn a_trailer_is_hitched_by_new_settings_and_unhitched_by_despawning_it() {
    for mut game in games(HOSTS) {
        game.lay(roads::street());
        let truck = spawn(&mut game, "heavy", OnTrack::at(100.0));
        game.run(0.5).entity(truck).insert((Vehicle::preset("semi").unwrap(), Controls::default().with_throttle(1.0)));
        let trailer = game.run(2.0).all::<Trailer>()[0];
        assert!(game.get::<Motion>(trailer).velocity.length() > 2.0);
        game.entity(trailer).despawn();
        let before = game.speed(truck);
        assert!(game.run(1.0).racer(truck).trailers().is_empty() && game.speed(truck) > before + 1.0);
    }
}

#[test]
fn a_kart_shows_its_drift_and_takes_a_games_items() {
    for mut game in games(HOSTS) {
        game.lay(roads::field());
        let kart = spawn(&mut game, "kart", OnTrack::at(1000.0));
        *game.edit::<Controls>(kart) = Controls::default().with_throttle(1.0);
        let top = game.run(6.0).speed(kart);
        *game.edit::<Controls>(kart) = Controls::default().with_throttle(1.0).with_steer(1.0).with_handbrake(1.0);
        assert_eq!(game.run(1.0).get::<Readout>(kart).drift_tier, 1);
        *game.edit::<Controls>(kart) = Controls::default().with_throttle(1.0);
        game.world_mut().resource_mut::<Trackbound>().boost(kart, 2.0).unwrap();
        assert_near(game.run(1.0).get::<Readout>(kart).boost_left, 1.0, 0.05, &game);
        game.entity(kart).insert(Scales::default().with_speed(0.5));
        assert_near(game.run(4.0).speed(kart), 0.5 * top, 0.2, &game);
        game.world_mut().resource_mut::<Trackbound>().spin_out(kart, 1.0, 1.0).unwrap();
        assert!(game.run(0.5).racer(kart).vehicle().is_spinning_out());
    }
}
