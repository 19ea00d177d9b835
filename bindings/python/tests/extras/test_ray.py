"""The examples that use Ray, on a cluster of two nodes."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import ray
import trackbound
from ray.cluster_utils import Cluster

EXAMPLES = Path(__file__).parents[2] / "examples"
SEARCH = [sys.executable, EXAMPLES / "search.py", "--rounds", "4", "--size", "48"]

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def cluster():
    links = subprocess.run(["ip", "-brief", "link", "show", "up"], capture_output=True, text=True, check=True).stdout
    assert [line.split()[0] for line in links.splitlines()] == ["lo"], "run this by `check-extras`, with no network"
    nodes = Cluster()
    for _ in range(2):
        nodes.add_node(num_cpus=1, include_dashboard=False, object_store_memory=2**28)
    nodes.wait_for_nodes()
    yield nodes
    ray.shutdown()
    nodes.shutdown()


@pytest.fixture(scope="module")
def in_one_process():
    return subprocess.run([*SEARCH, "--no-ray"], capture_output=True, text=True, check=True).stdout


def results_in(output):
    return [line for line in output.splitlines() if line.startswith("{")]


def busy_workers(cluster):
    """The id of each process that is driving a lap, with that of its node's own process."""
    raylets = {node.all_processes["raylet"][0].process.pid for node in cluster.list_all_nodes()}
    listed = subprocess.run(["ps", "-eo", "pid,ppid,args"], capture_output=True, text=True, check=True).stdout
    rows = [line.split(maxsplit=2) for line in listed.splitlines()[1:]]
    return {int(pid): int(parent) for pid, parent, name in rows if int(parent) in raylets and "ray::lap_time" in name}


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_search_gives_what_one_process_does(cluster, in_one_process, is_killed):
    nodes = set()
    killed = None
    with subprocess.Popen([*SEARCH, "--address", cluster.address], stdout=subprocess.PIPE, text=True) as search:
        while search.poll() is None:
            workers = busy_workers(cluster)
            nodes.update(workers.values())
            if is_killed and killed is None and len(nodes) == 2 and workers:
                killed = next(iter(workers))
                os.kill(killed, signal.SIGKILL)
        output = search.stdout.read()
    assert (search.returncode, len(nodes), killed is not None) == (0, 2, is_killed)
    assert results_in(output) == results_in(in_one_process)
    assert len(results_in(output)) == 5


def test_rllibs_workers_learn(cluster):
    command = [sys.executable, EXAMPLES / "train_rllib.py", "--address", cluster.address, "--workers", "2"]
    output = subprocess.run([*command, "--iterations", "30"], stdout=subprocess.PIPE, text=True, check=True).stdout
    print(output)
    returns = [line.split()[-1] for line in output.splitlines() if line.startswith("iteration")]
    returns = [float(value) for value in returns if value not in ("None", "nan")]
    assert returns[-1] > returns[0] + 2
    assert trackbound.replay("policy.rec").verdict == "same"
