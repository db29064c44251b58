import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def command(tmp_path):
    """Run `clerkbench ...` or `run-benchmark ...` as a user would, in an empty folder."""

    def run(program, *arguments, **options):
        line = [Path(sys.executable).with_name(program), *map(str, arguments)]
        defaults = {"cwd": tmp_path, "capture_output": True, "encoding": "utf-8", "timeout": 240}
        return subprocess.run(line, **defaults | {"stdin": subprocess.DEVNULL} | options)

    return run
