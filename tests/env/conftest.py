import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def server():
    """The address of one `clerkbench serve`, shared because it takes seconds to start."""
    line = [Path(sys.executable).with_name("clerkbench"), "serve", "--port", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process, ThreadPoolExecutor() as pool:
        try:
            url = next(said.split()[2] for said in process.stderr if said.startswith("Serving on"))
            pool.submit(sys.__stderr__.writelines, process.stderr)  # A full pipe would hang the server.
            yield url
        finally:
            process.terminate()
