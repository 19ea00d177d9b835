"""The manual's Python, run as it is printed."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "bindings/python/README.md"])
@pytest.mark.filterwarnings("ignore:.* has no place for")
def test_every_block_runs(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    names = {}
    for block in blocks:
        # `check-extras` runs the one that needs torch.
        if "stable_baselines3" not in block:
            exec(block, names)
