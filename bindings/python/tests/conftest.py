import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def installed_command():
    return str(Path(sys.executable).with_name("trackbound"))


@pytest.fixture
def command(installed_command):
    """Runs the command and gives its JSON. `TRACKBOUND` may name one that was built apart from the wheel."""
    program = os.environ.get("TRACKBOUND", installed_command)

    def run(*arguments):
        return json.loads(subprocess.run([program, *arguments, "--json"], capture_output=True, check=True).stdout)

    return run
