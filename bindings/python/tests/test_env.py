"""The Gymnasium environment."""

import pickle

import gymnasium
import numpy as np
import pytest
import trackbound
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from trackbound import ENDINGS, RaceEnv, RaceVectorEnv, Scene, TrackboundError

ID = "trackbound/Race-v0"
EVERYTHING = ["motion", "road", "bank", "edges", "grip", "range_finders"]


def straight(metres=3000, **options):
    return Scene({"track": [{"points": [[0, 0, 0], [0, 0, -metres]], "width": 12}]}, **options)


def follow_the_line(seen):
    """Steers for the centre line, at 30 m/s, from the default observation."""
    return np.stack([10 * (0.75 - seen[..., 2]), seen[..., 8] - seen[..., 0] - 2 * seen[..., 1]], axis=-1)


@pytest.mark.parametrize("options", [{}, {"observations": EVERYTHING, "vehicle": "hover", "random_start": False}])
def test_it_passes_gymnasiums_own_check(options):
    check_env(gymnasium.make(ID, render_mode="rgb_array", **options).unwrapped)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_the_vector_environment_is_gymnasiums_own_loop_over_single_ones_to_the_bit(mode):
    options = {"track": Scene("inversion", no_barriers=True), "episode_seconds": 2, "start_speed": 40}
    native = gymnasium.make_vec(ID, 20, autoreset_mode=mode, **options)
    looped = SyncVectorEnv([lambda: RaceEnv(**options)] * 20, autoreset_mode=mode)
    assert isinstance(native, RaceVectorEnv)
    np.testing.assert_array_equal(native.reset(seed=7)[0], looped.reset(seed=7)[0])
    native.action_space.seed(0)
    steering = native.action_space.sample()
    counts = np.zeros(2)
    for _ in range(100):
        *ours, our_info = native.step(steering)
        *theirs, their_info = looped.step(steering)
        for our, their in zip(ours, theirs, strict=True):
            np.testing.assert_array_equal(our, their)
        assert our_info.keys() == their_info.keys()
        for key in ("progress", "ending"):
            np.testing.assert_array_equal(our_info[key], their_info[key])
        for row in np.flatnonzero(their_info.get("_final_obs", [])):
            np.testing.assert_array_equal(our_info["final_obs"][row], their_info["final_obs"][row])
            assert our_info["final_info"]["ending"][row] == their_info["final_info"]["ending"][row]
        counts += np.sum(ours[2:], axis=1)
    assert counts.min() > 5, "there should have been both terminations and truncations"


def test_a_seed_fixes_every_episode_whatever_came_before_and_on_any_threads():
    def play(envs):
        seen = [envs.reset(seed=3)[0]]
        seen += [envs.step(follow_the_line(seen[0]))[0] for _ in range(40)]
        return np.array(seen)

    envs = RaceVectorEnv(600, episode_seconds=1)
    first = play(envs)
    np.testing.assert_array_equal(play(envs), first)
    np.testing.assert_array_equal(play(RaceVectorEnv(600, episode_seconds=1, threads=2)), first)
    assert not np.array_equal(RaceVectorEnv(4).reset()[0], RaceVectorEnv(4).reset()[0])


def test_a_mask_resets_only_those_that_it_chooses():
    envs = RaceVectorEnv(3, autoreset_mode=AutoresetMode.DISABLED)
    envs.reset(seed=0)
    before = envs.step(np.ones((3, 2)))[0]
    after, info = envs.reset(options={"reset_mask": np.array([False, True, False])})
    assert (before == after).all(axis=1).tolist() == [True, False, True]
    assert info["_progress"].tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("options", "action", "ending"),
    [
        ({"track": straight(), "max_episode_steps": 9}, [1, 0], "time_up"),
        ({"track": straight(100)}, [1, 0], "finished"),
        ({"track": straight(no_barriers=True)}, [1, 1], "left_road"),
        ({"track": straight(), "ends_at_barrier": True}, [1, 1], "barrier_hit"),
        ({"track": straight(no_barriers=True), "ends_off_road": False}, [1, 0.2], "lost"),
    ],
)
def test_only_the_time_truncates_and_only_a_crash_costs(options, action, ending):
    env = RaceEnv(random_start=False, rewards={"progress": 0, "barrier_hit": 0, "crash": -3}, **options)
    env.reset()
    rewards = []
    terminated = truncated = False
    while not (terminated or truncated):
        _, reward, terminated, truncated, info = env.step(action)
        rewards.append(reward)
    assert ENDINGS[info["ending"]] == ending
    assert (terminated, truncated) == (ending != "time_up", ending == "time_up")
    assert sum(rewards) == (0 if ending in ("time_up", "finished") else -3)
    assert len(rewards) == options.get("max_episode_steps", len(rewards))


def test_gymnasiums_wrappers_count_whole_episodes():
    envs = gymnasium.make_vec(ID, 4, max_episode_steps=5, rewards={"progress": 0, "time": 3})
    envs = RecordEpisodeStatistics(envs)
    envs.reset(seed=0)
    episodes = [envs.step(np.zeros((4, 2)))[4].get("episode") for _ in range(11)]
    for episode in (episodes[4], episodes[10]):
        assert episode["l"].tolist() == [5] * 4
        np.testing.assert_allclose(episode["r"], 3 * 5 * 4 / 60, rtol=1e-6)


def test_bad_numbers_are_clamped_or_ignored_and_leave_the_other_vehicles_alone():
    bad, good = RaceVectorEnv(16), RaceVectorEnv(16)
    clean = np.tile([0.5, 0.1], (16, 1))
    dirty = clean.copy()
    dirty[3], clean[3] = [np.nan, np.nan], [0, 0]
    dirty[4], clean[4] = [np.inf, -1e300], [1, -1]
    bad.reset(seed=1)
    good.reset(seed=1)
    for _ in range(30):
        assert data_equivalence(bad.step(np.asfortranarray(dirty)), good.step(clean), exact=True)


@pytest.mark.parametrize(
    ("actions", "error"),
    [
        (np.zeros((2, 4)), TrackboundError),
        (np.zeros(8), TrackboundError),
        ([[0, 0], [0], [0, 0], [0, 0]], TrackboundError),
        (np.full((4, 2), "1"), TypeError),
        (np.zeros((4, 2), complex), TypeError),
        (None, TypeError),
    ],
)
def test_actions_of_a_wrong_shape_or_type_are_refused_and_change_nothing(actions, error):
    refusing, other = RaceVectorEnv(4), RaceVectorEnv(4)
    with pytest.raises(gymnasium.error.ResetNeeded):
        refusing.step(np.zeros((4, 2)))
    refusing.reset(seed=1)
    other.reset(seed=1)
    with pytest.raises(error, match=r"^actions: "):
        refusing.step(actions)
    assert data_equivalence(refusing.step(np.ones((4, 2))), other.step(np.ones((4, 2))), exact=True)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"num_envs": 0}, "num_envs"),
        ({"num_envs": 10**9}, "num_envs"),
        ({"track": "coaster"}, "track: coaster has no road"),
        ({"track": []}, "track"),
        ({"vehicle": "semi"}, "trailers"),
        ({"vehicle": "coaster"}, "train"),
        ({"num_envs": 2, "vehicle": ["grip", "hover"]}, "thrusters"),
        ({"settings": [{}, {}]}, "settings: 2 are given"),
        ({"settings": {"mass": -1}}, "mass"),
        ({"ticks_per_step": 0}, "ticks_per_step"),
        ({"hz": 0}, "hz"),
        ({"actions": ["gas"]}, "gas.*throttle"),
        ({"observations": ["lidar"]}, "lidar.*range_finders"),
        ({"rewards": {"progress": float("nan")}}, "rewards"),
        ({"rewards": {"speed": 1}}, "speed.*progress"),
        ({"episode_length": 5}, "episode_length"),
        ({"render_mode": "human"}, "render_mode"),
    ],
)
def test_a_wrong_option_is_named(options, words):
    with pytest.raises(TrackboundError, match=words):
        RaceVectorEnv(**options)


def test_vehicles_have_their_own_tracks_and_settings():
    powers = [{"engine.power": power} for power in (20_000, 80_000)]
    envs = RaceVectorEnv(4, [straight(), straight(width=20)], settings=powers, random_start=False)
    envs.reset()
    for _ in range(60):
        seen, *_, info = envs.step([[1, 0]] * 4)
    assert envs.track_indices.tolist() == [0, 0, 1, 1]
    np.testing.assert_allclose((seen * envs.observation_units)[:, envs.observation_names.index("left")], [6, 6, 10, 10])
    assert info["progress"][0] == info["progress"][2] < info["progress"][1]


def test_a_single_environment_draws_a_track_for_each_episode():
    env = RaceEnv([straight(width=width) for width in (8, 16, 24)])
    env.reset(seed=0)
    assert {float(env.reset()[0][env.observation_names.index("left")]) for _ in range(30)} == {0.5, 1, 1.5}


def test_what_a_fleet_leaves_out_of_a_scene_is_warned_of():
    with pytest.warns(trackbound.TrackboundWarning, match="other tracks"):
        RaceEnv("transfer")


@pytest.mark.parametrize("make", [lambda **options: RaceEnv(**options), lambda **options: RaceVectorEnv(3, **options)])
def test_a_pickle_has_its_track_inside(make, tmp_path):
    path = tmp_path / "line.csv"
    path.write_text("x,y,z\n0,0,0\n30,0,-200\n0,0,-400\n")
    env = make(track=path, vehicle="drift", ticks_per_step=2)
    path.unlink()
    copy = pickle.loads(pickle.dumps(env))
    action = env.action_space.sample()
    assert data_equivalence((env.reset(seed=5), env.step(action)), (copy.reset(seed=5), copy.step(action)), exact=True)


def test_a_picture_shows_the_vehicle_where_it_is_on_its_road():
    env = RaceEnv(straight(offset=3, start=200), random_start=False, render_mode="rgb_array")
    env.reset()
    row = env.render()[242]
    is_land = (row == row[0]).all(axis=1)
    is_hull = row[:, 0] > 2 * row[:, 1].astype(int)
    pixels_per_metre = (~is_land).sum() / 12
    assert (np.flatnonzero(is_hull).mean() - np.flatnonzero(~is_land).mean()) / pixels_per_metre == pytest.approx(
        3, abs=0.3
    )


def test_a_policys_lap_is_a_recording_that_replays_and_is_raced(command):
    env = RaceEnv("inversion", random_start=False, episode_seconds=None)
    lap = env.drive(follow_the_line)
    (outcome,) = lap.vehicles
    assert (outcome["laps"], outcome["respawns"]) == (1, 0)
    lap.save_recording("policy.rec")
    assert command("replay", "policy.rec")["verdict"] == "same"
    race = command("run", "inversion", "--rival", "policy.rec")
    assert race["rival"]["gap"] == pytest.approx(race["vehicles"][0]["best_lap"] - outcome["best_lap"], abs=0.2)

    # The policy sees in the simulation what it saw in training, so it takes the same time there.
    seen, _ = env.reset()
    steps = 0
    terminated = False
    while not terminated:
        seen, _, terminated, _, _ = env.step(follow_the_line(seen))
        steps += 1
    assert steps * env.step_seconds == pytest.approx(outcome["best_lap"], rel=0.002)


def test_a_policy_keeps_its_own_vehicle_on_another_track():
    road = {"track": [{"pieces": [{"straight": 300}]}]}
    env = trackbound.RaceEnv({**road, "vehicle": [{"preset": "heavy"}]}, observations="motion")
    runs = [env.drive(lambda _: [1, 0], track, seconds=3) for track in (None, road)]
    assert runs[0].vehicles[0]["top_speed"] == runs[1].vehicles[0]["top_speed"]
    with pytest.raises(trackbound.TrackboundError, match="the action alone"):
        env.drive(lambda _: (np.zeros(2), None))


def test_each_number_of_an_action_has_a_name():
    assert RaceEnv(actions=["steer", "left_brake"]).action_names == ["steer", "left_brake"]


def test_a_scenes_text_is_not_taken_for_a_path():
    with pytest.raises(TrackboundError, match="from_text"):
        RaceEnv("[[track]]\npieces = [{ straight = 100 }]")
