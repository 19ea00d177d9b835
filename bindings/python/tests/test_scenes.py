"""Scenes, their tracks and their files."""

import pickle
import subprocess
from pathlib import Path

import numpy as np
import pytest
import trackbound
from trackbound import Scene, TrackboundError, TrackboundWarning

RADIUS = 80


def test_queries_of_a_ring_give_its_closed_form_in_the_shape_that_was_asked():
    angles = np.linspace(0, 2 * np.pi, 96, endpoint=False)
    points = RADIUS * np.stack([np.cos(angles), 0 * angles, np.sin(angles)], axis=-1)
    (track,) = Scene({"track": [{"points": points, "closed": True, "width": np.float32(10)}]}).tracks
    assert track.length == pytest.approx(2 * np.pi * RADIUS, abs=0.01)

    distances = np.linspace(1, 400, 12).reshape(3, 4)
    positions = track.position(distances)
    np.testing.assert_allclose(positions[..., 2], RADIUS * np.sin(distances / RADIUS), atol=0.01)
    np.testing.assert_allclose(track.curvature(distances), -positions / RADIUS**2, atol=1e-4)
    np.testing.assert_allclose(track.frame(distances).right, -positions / RADIUS, atol=1e-4)
    np.testing.assert_allclose(track.edges(7), [5, 5])
    assert track.twist(distances).shape == (3, 4)

    offsets = np.array([-4, 0, 1, 4])
    places = track.project(track.surface(distances, offsets, 2).position)
    np.testing.assert_allclose(places, np.broadcast_arrays(distances, offsets, 2), atol=1e-3)

    mesh = track.mesh(0.01)
    first, second, third = np.moveaxis(mesh.positions[mesh.triangles], 1, 0)
    assert np.cross(second - first, third - first)[:, 1].sum() / 2 == pytest.approx(10 * track.length, rel=0.001)


def test_a_query_passes_nan_on_and_refuses_what_is_no_number():
    track = Scene("inversion").tracks[0]
    assert np.isnan(track.position([np.nan, 5, np.inf])).any(axis=1).tolist() == [True, False, True]
    assert track.position([]).shape == (0, 3)
    with pytest.raises(TypeError, match="distance"):
        track.position("5")
    with pytest.raises(TrackboundError, match="last axis"):
        track.project([1, 2])


def test_an_error_has_its_file_its_line_and_its_cause_even_after_a_pickle():
    Path("hill.toml").write_text("[[track]]\npieces = [{ straight = -5 }]\n")
    with pytest.raises(TrackboundError, match=r"hill\.toml, line 2") as caught:
        trackbound.Simulation(Path("hill.toml"))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, str(error)) == ("hill.toml", 2, str(caught.value))
    assert "-5 is outside" in error.cause


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("nowhere.csv", {}, "nowhere.csv: cannot read"),
        ("inversion", {"widht": 3}, "widht.*width"),
        ("inversion", {"width": "wide"}, "^width: "),
        ("inversion", {"width": float("nan")}, "^width: "),
        ("inversion", {"vehicle": "cart"}, "kart"),
        ("inversion", {"settings": {"engine.pwer": 1}}, "^settings: .*pwer.*power"),
        ({"track": [{"pionts": []}]}, {}, r"^track\[0\].*pionts"),
    ],
)
def test_a_wrong_argument_is_named(source, options, words):
    with pytest.raises(TrackboundError, match=words):
        Scene(source, **options)


@pytest.mark.parametrize("name", ["line.csv", "line.nl2.csv", "line.nl2elem", "line.tscn", "line.tres", "line.obj"])
@pytest.mark.filterwarnings("ignore::trackbound.TrackboundWarning")
def test_an_export_reads_back_as_the_same_line(name):
    scene = Scene.from_text("x,y,z\n0,0,0\n0,9,-80\n40,0,-160\n", "hill.csv")
    scene.export(name)
    assert Scene(name).tracks[0].length == pytest.approx(scene.tracks[0].length, abs=0.05)


def test_an_export_warns_of_what_it_leaves_out_and_spares_a_file_of_the_users():
    Path("mine.csv").write_text("my own notes")
    with pytest.raises(TrackboundError, match="force=True"):
        Scene("inversion").export("mine.csv")
    assert Path("mine.csv").read_text() == "my own notes"
    with pytest.warns(TrackboundWarning, match="no place for"):
        Scene("inversion").export("mine.csv", force=True)
    assert Scene("mine.csv").tracks[0].length > 3000


@pytest.mark.parametrize("name", trackbound.BUILT_IN_SCENES)
def test_a_pickle_runs_to_the_same_bits(name):
    scene = Scene(name)
    assert pickle.loads(pickle.dumps(scene)).run(seconds=2).summary == scene.run(seconds=2).summary


def test_a_pickle_needs_no_file_and_takes_options_as_the_original_does():
    Path("line.csv").write_text("x,y,z\n0,0,0\n0,0,-400\n")
    scene = Scene("line.csv", settings={"mass": 900})
    copy = pickle.dumps(scene)
    Path("line.csv").unlink()
    runs = [Scene(source, vehicle="kart").run(seconds=3).summary for source in (pickle.loads(copy), scene)]
    assert runs[0] == runs[1] != scene.run(seconds=3).summary


def test_a_scene_file_that_was_written_runs_the_same_in_the_command(command):
    scene = Scene("inversion", vehicle="hover", count=2)
    scene.export("two.toml")
    assert command("run", "two.toml", "--seconds", "2")["hash"] == scene.run(seconds=2).summary["hash"]


def test_a_check_finds_a_stall_and_info_is_the_commands(command):
    hill = {"track": [{"kind": "coaster", "points": [[0, 5, 0], [0, 0, -40], [0, 30, -120]]}]}
    assert "stall" in [fault["kind"] for fault in Scene(hill).check()]
    assert Scene("looper").check() == []
    assert Scene("looper").info() == command("info", "looper")


def test_settings_are_described():
    power = trackbound.settings_of("kart")["engine.power"]
    assert power.unit == "W"
    assert power.min < power.value < trackbound.settings_of("grip")["engine.power"].value < power.max
    assert {"kart", "coaster"} <= set(trackbound.PRESETS)


def test_the_wheel_installs_the_command(installed_command):
    assert subprocess.run([installed_command, "new", "hill"], capture_output=True).returncode == 0
    assert Scene("hill.toml").tracks
    refused = subprocess.run([installed_command, "run", "nowhere.toml"], capture_output=True, text=True)
    assert refused.returncode == 2
    assert "nowhere.toml" in refused.stderr
