//! Several tracks from one file, and files that need others, in a source that is not on the disk.

use std::path::Path;

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy::prelude::*;
use bevy_trackbound::TrackFileSettings;
use bevy_trackbound::prelude::*;

use crate::assets::{has_failed, note_all_failures, wait};
use crate::game::*;

/// A game whose files are in memory.
struct Store {
    game: Game,
    folder: Dir,
    tell_of_change: Box<dyn Fn(AssetSourceEvent) + Send>,
}

struct Watcher;

impl AssetWatcher for Watcher {}

impl Store {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = Dir::default();
        for (name, text) in files {
            folder.insert_asset_text(Path::new(name), text);
        }
        let reader = MemoryAssetReader { root: folder.clone() };
        let (give, take) = std::sync::mpsc::channel();
        let source = AssetSourceBuilder::new(move || Box::new(reader.clone())).with_watcher(move |changes| {
            give.send(changes).unwrap();
            Some(Box::new(Watcher))
        });
        let mut game = Game::with(Engine::None, 60.0, |app| {
            app.register_asset_source(AssetSourceId::Default, source);
            app.add_plugins(AssetPlugin { watch_for_changes_override: Some(true), ..default() });
        });
        note_all_failures(&mut game);
        let changes = take.recv().unwrap();
        Self { game, folder, tell_of_change: Box::new(move |event| changes.try_send(event).unwrap()) }
    }

    fn server(&self) -> &AssetServer {
        self.game.world().resource()
    }

    fn load_scaled(&self, path: &'static str, scale: f64) -> Handle<TrackAsset> {
        let change = move |settings: &mut TrackFileSettings| settings.scale = Some(scale);
        self.server().load_builder().with_settings(change).load(path)
    }

    fn write(&self, name: &str, text: &str) {
        self.folder.insert_asset_text(Path::new(name), text);
        (self.tell_of_change)(AssetSourceEvent::ModifiedAsset(name.into()));
    }

    /// Waits until each asset is one track of so many metres.
    #[track_caller]
    fn expect_lengths(&mut self, expected: &[(&Handle<TrackAsset>, f64)]) {
        wait(&mut self.game, |game| {
            expected.iter().all(|&(handle, length)| {
                let asset = game.world().resource::<Assets<TrackAsset>>().get(handle);
                asset.is_some_and(
                    |asset| matches!(asset.tracks.tracks(), [track] if (track.length() - length).abs() < 0.01),
                )
            })
        });
    }
}

/// The data of a straight Godot curve of so many metres.
fn straight(length: u32) -> String {
    let points = format!("0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -{length}");
    format!("_data = {{\n\"points\": PackedVector3Array({points}),\n\"tilts\": PackedFloat32Array(0, 0)\n}}\n")
}

/// A Godot scene with a straight path of each name and length.
fn level(paths: &[(&str, u32)]) -> String {
    let mut curves = String::new();
    let mut nodes = String::new();
    for (name, length) in paths {
        curves += &format!("[sub_resource type=\"Curve3D\" id=\"{name}\"]\n{}\n", straight(*length));
        nodes += &format!("[node name=\"{name}\" type=\"Path3D\" parent=\".\"]\ncurve = SubResource(\"{name}\")\n\n");
    }
    format!("[gd_scene format=3]\n\n{curves}[node name=\"Level\" type=\"Node3D\"]\n\n{nodes}")
}

fn table(length: u32) -> String {
    format!("x,y,z\n0,0,0\n0,0,-{length}\n")
}

#[test]
fn each_curve_of_a_file_is_a_labelled_asset_with_its_own_settings_and_reloads() {
    let mut store = Store::new(&[("level.tscn", &level(&[("Road", 100), ("Pit", 40), ("Rail", 10)]))]);
    let road = store.server().load("level.tscn#Road");
    let pit = store.load_scaled("level.tscn#Pit", 2.0);
    let rail = store.load_scaled("level.tscn#Rail", 3.0);
    store.expect_lengths(&[(&road, 100.0), (&pit, 80.0), (&rail, 30.0)]);

    store.write("level.tscn", &level(&[("Road", 200), ("Pit", 50), ("Rail", 20)]));
    store.expect_lengths(&[(&road, 200.0), (&pit, 100.0), (&rail, 60.0)]);
}

#[test]
fn a_label_finds_a_files_only_curve_or_one_whose_neighbour_is_no_track() {
    let mut store = Store::new(&[
        ("alone.tscn", &level(&[("Road", 100)])),
        ("mixed.tscn", &level(&[("Road", 70), ("Camera", 4_000_000_000)])),
    ]);
    let alone = store.server().load("alone.tscn#Road");
    let mixed = store.server().load("mixed.tscn#Road");
    store.expect_lengths(&[(&alone, 100.0), (&mixed, 70.0)]);

    let _whole: Handle<TrackAsset> = store.server().load("mixed.tscn");
    wait(&mut store.game, |game| has_failed(game, &["mixed.tscn, line"]));
    let _misspelt: Handle<TrackAsset> = store.server().load("alone.tscn#Raod");
    wait(&mut store.game, |game| has_failed(game, &["alone.tscn", "Raod"]));
}

#[test]
fn a_labels_settings_lie_over_the_meta_files_and_do_not_reach_the_whole_file() {
    let meta = r#"(meta_format_version: "1.0", asset: Load(
        loader: "bevy_trackbound::asset::load::TrackLoader", settings: (scale: Some(2.0))))"#;
    let mut store = Store::new(&[("level.tscn", &level(&[("Road", 100)]))]);
    store.folder.insert_meta_text(Path::new("level.tscn"), meta);
    let whole = store.server().load("level.tscn");
    store.expect_lengths(&[(&whole, 200.0)]);
    let road = store.load_scaled("level.tscn#Road", 3.0);
    store.expect_lengths(&[(&whole, 200.0), (&road, 300.0)]);
}

#[test]
fn one_file_is_read_in_as_many_ways_as_there_are_settings() {
    let mut store = Store::new(&[("road.csv", &table(100))]);
    let [doubled, tripled, again] = [2.0, 3.0, 2.0].map(|scale| {
        let mut settings = TrackFileSettings::default();
        settings.scale = Some(scale);
        settings.load(store.server(), "road.csv")
    });
    let whole = store.server().load("road.csv");
    assert_eq!(doubled, again);
    store.expect_lengths(&[(&whole, 100.0), (&doubled, 200.0), (&tripled, 300.0)]);

    store.write("road.csv", &table(50));
    store.expect_lengths(&[(&whole, 50.0), (&doubled, 100.0), (&tripled, 150.0)]);
}

#[test]
fn a_folder_loads_though_a_table_in_it_is_no_track() {
    let mut store = Store::new(&[("data/prices.csv", "item,price\nsword,10\n")]);
    let folder = store.server().load_folder("data");
    wait(&mut store.game, |game| game.world().resource::<AssetServer>().is_loaded_with_dependencies(&folder));
}

#[test]
fn a_godot_scenes_outside_curve_comes_from_the_asset_source_and_reloads() {
    let curve = |length| format!("[gd_resource type=\"Curve3D\" format=3]\n\n[resource]\n{}", straight(length));
    let part = "[gd_scene format=3]\n\n[ext_resource type=\"Curve3D\" path=\"res://curves/road.tres\" id=\"1\"]\n\n\
        [node name=\"Road\" type=\"Path3D\"]\ncurve = ExtResource(\"1\")\n";
    let level = "[gd_scene format=3]\n\n[ext_resource type=\"PackedScene\" path=\"res://parts/road.tscn\" id=\"1\"]\n\n\
        [node name=\"Level\" type=\"Node3D\"]\n\n[node name=\"Road\" parent=\".\" instance=ExtResource(\"1\")]\n";
    let mut store = Store::new(&[
        ("game/levels/one.tscn", level),
        ("game/parts/road.tscn", part),
        ("game/curves/road.tres", &curve(100)),
    ]);
    let whole = store.server().load("game/levels/one.tscn");
    let labelled = store.load_scaled("game/parts/road.tscn#Road", 2.0);
    store.expect_lengths(&[(&whole, 100.0), (&labelled, 200.0)]);

    store.write("game/curves/road.tres", &curve(150));
    store.expect_lengths(&[(&whole, 150.0), (&labelled, 300.0)]);
}
