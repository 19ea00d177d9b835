//! What a tuning panel and a force graph show, and what dragging them does.

use trackbound::Value;
use trackbound::scene::Model;
use trackbound::track::TrackId;
use trackbound_tools::edit::{CurveEdit, SettingCurve, SettingGroup, SettingShape};

use crate::{FAST_STRAIGHT, file, open};

#[test]
fn every_listed_setting_can_be_set_and_its_shape_is_the_true_one() {
    for preset in Model::presets() {
        let model = Model::preset(preset).unwrap();
        for setting in SettingGroup::list(&model, "").into_iter().flat_map(|group| group.settings) {
            let key = &setting.key;
            let shape = SettingShape::of(&setting);
            if let Value::Number(number) = setting.value {
                let refusal = model.clone().set(key, number.floor() + 0.5).err();
                let must_be_whole = refusal.is_some_and(|error| error.to_string().contains("whole"));
                assert!(!must_be_whole || shape == SettingShape::Whole, "{preset}: {key}");
            }
            if shape == SettingShape::Curve {
                assert!(matches!(setting.value, Value::List(_)), "{preset}: {key}");
            }
            let is_for_all =
                ["wheels.", "thrusters."].iter().any(|list| key.starts_with(list)) && !key.contains(char::is_numeric);
            if !is_for_all {
                model.clone().set(key, setting.value.clone()).unwrap_or_else(|error| panic!("{preset}: {error}"));
            }
        }
    }
}

#[test]
fn a_search_finds_a_setting_for_each_wheel_and_one_for_them_all() {
    let groups = SettingGroup::list(&Model::preset("trike").unwrap(), "WHEELS.");
    let titles: Vec<String> = groups.iter().map(SettingGroup::title).filter(|title| title.contains("wheel")).collect();
    assert_eq!(titles, ["all wheels", "wheel 0", "wheel 1", "wheel 2"]);
    let all = groups.iter().find(|group| group.prefix == "wheels").unwrap();
    let labels: Vec<String> = all.settings.iter().map(|setting| all.label(setting)).collect();
    assert!(labels.contains(&"radius".to_owned()) && !labels.contains(&"position".to_owned()), "{labels:?}");
}

#[test]
fn a_curves_points_stay_in_order_and_above_zero() {
    let pair = |[x, y]: [f64; 2]| Value::List(vec![x.into(), y.into()]);
    let curve_value = |points: &[[f64; 2]]| Value::List(points.iter().copied().map(pair).collect());
    let groups = SettingGroup::list(&Model::preset("grip").unwrap(), "gears.torque");
    let mut setting =
        groups.into_iter().flat_map(|group| group.settings).find(|it| it.key.ends_with("torque")).unwrap();
    setting.value = curve_value(&[[1000.0, 200.0], [4000.0, 300.0], [7000.0, 250.0]]);
    let curve = SettingCurve::of(&setting);

    let dragged_past = curve.edited(CurveEdit::Move(1, [9000.0, -5.0]));
    assert_eq!(dragged_past, curve_value(&[[1000.0, 200.0], [6999.99, 0.0], [7000.0, 250.0]]));
    let added = curve.edited(CurveEdit::Add([2000.004, 260.0]));
    assert_eq!(added, curve_value(&[[1000.0, 200.0], [2000.0, 260.0], [4000.0, 300.0], [7000.0, 250.0]]));
    assert_eq!(curve.edited(CurveEdit::Remove(0)), curve_value(&[[4000.0, 300.0], [7000.0, 250.0]]));
    assert_eq!(curve.edited(CurveEdit::Remove(9)), setting.value);
}

#[test]
fn a_channels_handle_is_the_end_of_its_transition() {
    let (_folder, path) = file("ride.toml", FAST_STRAIGHT);
    let mut session = open(&path);
    let end = session.draft().text().count("track.0.pieces");
    let piece = "{ forces = 'time', vertical = [{ to = 2, over = 1 }, { to = 1, over = 1.5 }] }";
    session.edit(|text| text.insert("track.0.pieces", end, piece.parse().unwrap())).unwrap();
    let channel = |session: &crate::Session| session.channels(TrackId(0), end).remove(0);
    assert_eq!(channel(&session).handles, [[1.0, 2.0], [2.5, 1.0]]);
    assert_eq!(channel(&session).line[0], [0.0, 1.0]);

    for (edit, handles) in [
        (CurveEdit::Move(1, [2.0, 0.504]), &[[1.0, 2.0], [2.0, 0.5]][..]),
        (CurveEdit::Add([0.5, 1.5]), &[[0.5, 1.5], [1.5, 2.0], [2.5, 0.5]]),
        (CurveEdit::Remove(1), &[[0.5, 1.5], [1.5, 0.5]]),
    ] {
        let before = channel(&session);
        session.edit(|text| before.apply(edit, text)).unwrap();
        assert_eq!(channel(&session).handles, handles);
    }
}

#[test]
fn a_channel_is_drawn_as_it_was_solved_and_a_drag_keeps_its_aim() {
    let (_folder, path) = file("ride.toml", FAST_STRAIGHT);
    let mut session = open(&path);
    let end = session.draft().text().count("track.0.pieces");
    let piece = "{ forces = 'time', aim = { pitch = 20 }, vertical = [{ to = 2, over = 'free' }] }";
    session.edit(|text| text.insert("track.0.pieces", end, piece.parse().unwrap())).unwrap();
    let before = session.channels(TrackId(0), end).remove(0);
    session.edit(|text| before.apply(CurveEdit::Move(0, [9.0, 3.0]), text)).unwrap();
    // Twice the pull turns the track as far in about half the time.
    let [time, g] = session.channels(TrackId(0), end)[0].handles[0];
    assert!(g == 3.0 && (time / before.handles[0][0] - 0.5).abs() < 0.05, "{time} s after {:?}", before.handles);
}

#[test]
fn a_handle_that_is_all_solved_for_says_why_it_cannot_be_dragged() {
    let (_folder, path) = file("ride.toml", FAST_STRAIGHT);
    let mut session = open(&path);
    let end = session.draft().text().count("track.0.pieces");
    let piece = "{ forces = 'time', vertical = [{ to = 2, over = 0.5 }, { until = { pitch = 20 } }] }";
    session.edit(|text| text.insert("track.0.pieces", end, piece.parse().unwrap())).unwrap();
    let channel = session.channels(TrackId(0), end).remove(0);
    let error = session.edit_channel(&channel, CurveEdit::Move(1, [9.0, 3.0])).unwrap_err();
    assert!(error.to_string().contains("`until`"), "{error}");
    session.edit_channel(&channel, CurveEdit::Move(0, [0.5, 3.0])).unwrap();
}
