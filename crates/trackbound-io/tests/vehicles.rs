//! Vehicle files, props and scripts.

use trackbound::race::Driver;
use trackbound::scene::Model;
use trackbound::scene::Movement;
use trackbound::vehicle::PRESETS;
use trackbound_io::Document;

#[test]
fn a_copy_of_a_preset_is_that_preset() {
    for (name, text) in PRESETS.iter().chain([&trackbound::coaster::PRESET]) {
        let document = Document::parse("mine.toml", &text.replace('\n', "\r\n")).unwrap();
        assert_eq!(document.vehicle(), Some(&Model::preset(name).unwrap()));
    }
}

#[test]
fn a_fault_in_a_vehicle_file_is_blamed_on_its_line() {
    let faults = [
        ("format = 2", "reads format 1"),
        ("preset = 'tank'", "no preset named"),
        ("masss = 9", "the nearest is \"mass\""),
        ("engine = { powr = 9 }", "the nearest is \"power\""),
        ("wheels = [{ radius = 0.3 }, { radius = nan }]", "wheels[1].radius: NaN"),
        ("wheels = []", "at least one wheel"),
        ("wheels.2.up = [0, 0, 0]", "lies along `up`"),
        ("wheels.slip_grip = [[20, 1], [10, 0.5]]", "further along"),
        ("engine.curve = [1, 2]", "two numbers"),
        ("gears.ratios = 3", "expected a list"),
        ("hull.points = [[0, 0, 0]]", "from 4 to 24"),
        ("ground_layers = 1.5", "a whole number"),
    ];
    for (line, cause) in faults {
        let error = Document::parse("mine.toml", &format!("drag_area = 1\n{line}\n")).unwrap_err();
        assert!(error.line() == Some(2) && error.cause().contains(cause), "{line}: {error}");
    }
}

#[test]
fn a_scene_takes_a_vehicle_file_beside_it_with_props_and_a_script() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("kart.toml"), "preset = 'trike'\nmass = 99").unwrap();
    let scene = "[[prop]]\nkind = 'crate'\nmass = 7\n[[vehicle]]\nfile = 'kart.toml'\nposition = [0, 1, 0]
        set = { gears.ratios = [9, 7, 5, 3] }\nscript = [{ at = 1, over = 2, throttle = 1 }]";
    let stage = Document::parse(folder.path().join("scene.toml"), scene).unwrap().build().unwrap();
    let kart = &stage.entrants[0];
    assert_eq!((kart.name.as_str(), kart.settings.mass, kart.settings.wheels.len()), ("kart", 99.0, 3));
    assert_eq!((kart.driver, kart.script.duration(), kart.settings.gears.ratios.len()), (Driver::Script, 3.0, 4));
    assert_eq!(stage.props[0].movement, Movement::Free { mass: 7.0 });
}

#[test]
fn a_fault_in_a_prop_or_a_script_is_blamed_on_its_line() {
    let faults = [
        ("[[prop]]\nkind = 'box'\nmass = 3", "no use for this"),
        ("[[prop]]\nkind = 'box'\nsize = [1, 0, 1]", "outside the range"),
        ("[[prop]]\nkind = 'platform'\nperiod = 0", "outside the range"),
        ("[[prop]]\nkind = 'height_field'\nheights = [[0, 0, 0, 0], [0, 0]]", "the first row has 4"),
        ("[[prop]]\nkind = 'height_field'\nheights = [[0, 0], [0, nan]]", "NaN"),
        ("[[vehicle]]\nposition = [0, 0, 0]\nscript = [{ at = 2 }, { at = 1 }]", "script[1].at"),
        ("[[vehicle]]\nposition = [0, 0, 0]\nscript = [{ at = 0, steer = 30 }]", "script[0].steer"),
        ("[[vehicle]]\nname = 'a'\nroute = [{ track = 'b' }]", "no track named"),
        (
            "[[vehicle]]\nname = 'a'\nroute = [{ track = 'b', from = 5, to = 2 }]\n[[track]]\nname = 'b'\npieces = [{ straight = 9 }]",
            "must end after",
        ),
        ("[[prop]]\nkind = 'ball'\nsize = [1, 2, 1]", "same size every way"),
        ("[[vehicle]]\nposition = [0, 0, 0]\nfile = 'missing.toml'", "cannot read"),
    ];
    for (scene, cause) in faults {
        let error = Document::parse("scene.toml", scene).and_then(|document| document.build()).unwrap_err();
        assert!(error.line() == Some(3) && error.cause().contains(cause), "{scene}: {error}");
    }
}
