"""Simulations and runs."""

import html
import pickle
import signal
import threading

import numpy as np
import pandas as pd
import pytest
import trackbound
from trackbound import Scene, Simulation, TrackboundError

STRAIGHT = {"track": [{"points": [[0, 0, 0], [0, 0, -2000]]}]}


@pytest.mark.parametrize("name", trackbound.BUILT_IN_SCENES)
def test_every_built_in_scene_has_the_commands_hash(name, command):
    expected = command("run", name, "--seconds", "20")
    sim = Simulation(name)
    sim.tick()
    sim.tick(expected["ticks"] - 1)
    assert sim.hash == expected["hash"]
    assert Scene(name).run(seconds=20).summary == expected


@pytest.mark.parametrize("name", ["inversion", "coaster"])
def test_telemetry_is_the_commands_table_as_pandas_takes_it(name, command):
    command("run", name, "--seconds", "3", "--telemetry", "run.csv")
    expected = pd.read_csv("run.csv")
    table = pd.DataFrame(Scene(name).run(seconds=3).telemetry)
    assert list(table) == list(expected)
    assert table["state"].tolist() == expected["state"].tolist()
    numeric = table.select_dtypes("number")
    pd.testing.assert_frame_equal(numeric, expected[list(numeric)], check_dtype=False, check_exact=True)


@pytest.mark.parametrize("hz", [30, 60, 120, 240])
def test_a_lossless_train_keeps_its_energy(hz):
    drop = {"track": [{"kind": "coaster", "points": [[0, 40, 0], [0, 20, -50], [0, 0, -100], [0, 0, -300]]}]}
    rows = Scene(drop, lossless=True, settings={"cars": 1}).run(seconds=6, hz=hz).telemetry
    head = rows["y"] + rows["speed"] ** 2 / (2 * 9.81)
    assert np.ptp(rows["y"]) > 20
    assert np.ptp(head) < 0.02


def test_a_users_words_stay_as_they_were_typed():
    name = '</iframe>"<script>alert(1)</script>'
    zones = [{"from": 0, "to": 20, "tag": "=1+1"}, {"from": 20, "to": 500, "tag": "'=x"}]
    run = Scene({"name": name, "track": [{**STRAIGHT["track"][0], "zones": zones}]}).run(seconds=4)
    assert set(run.telemetry["tag"]) - {""} == {"=1+1", "'=x"}
    frame = run._repr_html_()
    assert frame.count("<") == 2
    assert html.unescape(frame.split('"')[1]) == run.report


def test_a_runs_files_are_the_ones_that_the_command_reads(command):
    run = pickle.loads(pickle.dumps(Scene("inversion").run(seconds=3)))
    run.save_recording("run.rec")
    run.save_report("run.html")
    run.save_animation("run.glb")
    assert command("replay", "run.rec")["hash"] == run.summary["hash"]
    again = trackbound.replay("run.rec")
    assert again.verdict == "same"
    np.testing.assert_array_equal(again.telemetry["z"], run.telemetry["z"])
    np.testing.assert_allclose(trackbound.read_ghost("run.rec", 60).position[:, 2], run.telemetry["z"], atol=0.005)
    with pytest.raises(TrackboundError, match=r"\.html is for"):
        run.save_recording("other.html")


@pytest.mark.parametrize("goal", [{"laps": 0}, {"seconds": -1}, {"seconds": float("nan")}, {"hz": 0}])
def test_a_goal_that_cannot_be_is_named(goal):
    with pytest.raises(TrackboundError, match=f"^{next(iter(goal))}"):
        Scene("inversion").run(**goal)


def test_each_control_reaches_the_vehicle_by_its_name():
    sim = Simulation(STRAIGHT)
    (car,) = sim.vehicles
    car.set_controls(throttle=1, steer=0.05)
    sim.tick(90)
    assert car.state["speed"] > 5
    assert car.state["place"]["offset"] > 0.05
    assert car.state["position"] == sim.bodies.position[0].tolist()
    car.set_controls(jump=True, throttle=float("nan"))
    sim.tick(10)
    assert [(event["type"], event["vehicle"]) for event in sim.events][:2] == [("refused", car.id), ("jumped", car.id)]
    with pytest.raises(TrackboundError, match="thrtle"):
        car.set_controls(thrtle=1)


def test_vehicles_are_added_tuned_ranked_and_removed():
    sim = Simulation(STRAIGHT, start=30)
    slow = sim.vehicles[0]
    slow.tune({"engine.power": 2000})
    quick = sim.add_vehicle(preset="fast", name="Quick", start=10, offset=3.5)
    sim.tick(600)
    assert sim.standings == [quick, slow]
    quick.remove()
    with pytest.raises(TrackboundError, match="no longer"):
        quick.respawn()


def test_a_snapshot_a_saved_game_and_a_recording_each_hold_the_run():
    sim = Simulation("inversion", record=True)
    sim.tick(100)
    snapshot = sim.snapshot()
    sim.tick(50)
    expected = sim.hash
    sim.restore(snapshot)
    sim.tick(50)
    assert sim.hash == expected

    sim.save_recording("run.rec")
    assert trackbound.replay("run.rec").summary["hash"] == expected
    sim.save_game("save.toml")
    resumed = Simulation("inversion", hz=120)
    resumed.load_game("save.toml")
    np.testing.assert_array_equal(resumed.bodies.velocity, sim.bodies.velocity)
    with pytest.raises(TrackboundError, match=r"save\.toml was not saved from this scene"):
        Simulation("coaster").load_game("save.toml")


def test_a_train_has_a_state_and_can_be_tuned():
    speeds = []
    for friction in (0, 0.05):
        sim = Simulation("friction")
        sim.trains[0].tune({"friction": friction})
        sim.tick(120)
        speeds.append(sim.trains[0].state["speed"])
    assert speeds[0] > speeds[1]


@pytest.mark.parametrize(
    "endless",
    [
        lambda: Simulation("inversion").tick(10**12),
        lambda: Scene("inversion").run(seconds=1e7),
    ],
)
def test_ctrl_c_stops_a_long_call_that_lets_other_threads_run(endless):
    # A shell starts a background job with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can only send the signal if the call has let go of the interpreter.
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        endless()
    timer.join()
