"""Stopping `dataset generate` part way."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_no_worker_traceback_or_unfinished_file_is_left(tmp_path, stop):
    flags = ["--out", tmp_path, "--task", "invoice_audit", "--limit", "1000000"]
    with subprocess.Popen(
        [Path(sys.executable).with_name("clerkbench"), "dataset", "generate", *flags],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
    ) as process:
        while process.poll() is None and len(psutil.Process(process.pid).children()) < 2:  # One is no worker.
            time.sleep(0.01)
        time.sleep(0.1)  # The workers are now importing.
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)  # Ctrl-C reaches the workers too.
        try:
            _, errors = process.communicate(timeout=60)  # Ends only when every worker has let go of the pipe.
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    if stop != signal.SIGKILL:
        assert (process.returncode, b"Traceback" in errors, list(tmp_path.iterdir())) == (130, False, [])
