"""The adapter for Stable-Baselines3, and the example that trains with it."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import trackbound
from stable_baselines3.common.vec_env import DummyVecEnv
from trackbound.sb3 import RaceVecEnv

PACKAGE = Path(__file__).parents[2]


def test_the_adapter_is_the_librarys_own_loop_over_single_environments():
    options = {"track": trackbound.Scene("inversion", no_barriers=True), "episode_seconds": 2, "start_speed": 40}
    both = [RaceVecEnv(12, **options), DummyVecEnv([lambda: trackbound.RaceEnv(**options)] * 12)]
    for envs in both:
        envs.seed(4)
    np.testing.assert_array_equal(*(envs.reset() for envs in both))
    actions = np.random.default_rng(0).uniform(-1, 1, (12, 2))
    truncations = set()
    for _ in range(100):
        (*ours, our_infos), (*theirs, their_infos) = (envs.step(actions) for envs in both)
        np.testing.assert_equal(ours, theirs)
        for row in np.flatnonzero(ours[2]):
            np.testing.assert_equal(our_infos[row], their_infos[row])
            truncations.add(our_infos[row]["TimeLimit.truncated"])
    assert truncations == {False, True}


def test_the_manuals_block_runs():
    page = (PACKAGE / "../../docs/python.md").read_text(encoding="utf-8")
    (block,) = [block for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "stable_baselines3" in block]
    exec(block, {})
    assert trackbound.replay("policy.rec").verdict == "same"


def test_the_example_learns_to_lap_within_a_tenth_of_the_automatic_driver():
    subprocess.run([sys.executable, PACKAGE / "examples/train.py"], check=True)
    lap = trackbound.replay("policy.rec")
    best = trackbound.Scene("inversion", skill=1).run().vehicles[0]["best_lap"]
    assert lap.telemetry["distance"].max() == pytest.approx(trackbound.Scene("inversion").tracks[0].length, abs=3)
    assert lap.telemetry["time"].max() < 1.1 * best


def test_an_option_cannot_be_set_to_no_effect():
    with pytest.raises(trackbound.TrackboundError, match="episode_seconds: this is fixed"):
        RaceVecEnv(2).set_attr("episode_seconds", 5)
