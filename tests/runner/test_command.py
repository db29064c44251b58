"""The command itself: exit status, signals and a full disk."""

import asyncio
import os
import resource
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import clerkbench
from fake_provider import Error

IMPORTS = {"PYTHONPROFILEIMPORTTIME": "1"}


def test_with_no_model_it_runs_the_baselines_without_litellm_or_an_http_client(command, dataset):
    done = command("run-benchmark", "--dataset", dataset, env=os.environ | IMPORTS)
    assert done.returncode == 0
    assert all(f"baseline/{name}" in done.stdout for name in ("oracle", "naive", "blind"))
    assert " pandas\n" in done.stderr
    assert not any(f" {module}\n" in done.stderr for module in ("litellm", "aiohttp", "httpx"))


def test_the_baselines_open_no_connection(dataset, tmp_path, monkeypatch):
    attempts = []
    monkeypatch.setattr("socket.socket.connect", lambda _, address: attempts.append(address))
    monkeypatch.setattr("socket.getaddrinfo", lambda *address, **_: attempts.append(address))
    scores = clerkbench.run(dataset=dataset, out=tmp_path).set_index("model").score
    assert scores["baseline/oracle"] == 1 > scores["baseline/blind"]
    assert not attempts


def test_a_direct_run_and_its_dry_run_never_import_litellm(command, bench):
    dry = command("run-benchmark", *bench.flags(), "--dry-run", env=os.environ | IMPORTS)
    assert "direct/fake: 24 calls" in dry.stdout
    assert not bench.out.exists()
    done = command("clerkbench", "run", *bench.flags(), "--label", "a", "--shard", "1/2", env=os.environ | IMPORTS)
    assert (done.returncode, len(bench.requests)) == (0, 12)
    assert " litellm\n" not in dry.stderr + done.stderr


def test_a_run_through_litellm_ends_cleanly_on_a_cp1252_console(command, bench):
    environment = os.environ | {"OPENAI_API_KEY": "sk-real-0123456789", "PYTHONIOENCODING": "cp1252"}
    flags = [*bench.flags("openai"), "--label", "मार्च", "--param", "max_tokens=400"]
    done = command("run-benchmark", *flags, env=environment, encoding="cp1252")
    assert done.returncode == 0
    assert "1.000" in done.stdout
    assert {(request.key, request.body["max_tokens"]) for request in bench.requests} == {("no-key", 400)}
    assert not any(word in done.stderr for word in ("Warning", "Unclosed", "Traceback", "Task was destroyed"))


def test_an_incomplete_run_exits_3_and_says_what_is_missing(command, bench):
    bench.script(lambda request: Error(400, "No \x1b[2J way.") if bench.episode(request) == 5 else bench.right(request))
    done = command("run-benchmark", *bench.flags())
    assert done.returncode == 3
    assert "direct/fake lacks 1 of 24 replies" in done.stderr
    assert "\x1b" not in done.stderr


def test_a_name_with_terminal_controls_stays_text_in_every_message(command, bench):
    flags = [*bench.flags(), "--label", "a\x1b[2J"]
    bench.run(label="a\x1b[2J", limit=1)
    bench.script(lambda request: Error(401))
    for more, words in (([], "reusing 1"), (["--max-cost", "1"], "needs a price")):
        printed = command("run-benchmark", *flags, *more).stderr
        assert words in printed
        assert "\x1b" not in printed


@pytest.mark.parametrize("out", ["x" * 300, "~no-such-user"], ids=["too long", "no such home"])
def test_an_out_that_cannot_be_opened_gets_one_line_before_any_call(command, bench, out):
    done = command("run-benchmark", *bench.flags(), "--out", out)
    assert (done.returncode, done.stderr.count("\n"), bench.requests) == (2, 1, [])


def test_every_command_reads_a_tilde_alike(command, dataset, tmp_path):
    home = os.environ | {"HOME": str(tmp_path / "home")}
    assert command("run-benchmark", "--dataset", dataset, "--out=~/x", env=home).returncode == 0
    assert command("clerkbench", "leaderboard", "--out=~/x", "--publish=~/copy", env=home).returncode == 0
    assert (tmp_path / "home" / "copy" / "leaderboard.csv").exists()


def test_bad_input_exits_2_with_one_line(command):
    done = command("run-benchmark", "--model", "direct/x", "--param", "max_tokens")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


@pytest.mark.parametrize(
    ("sent", "status", "repeated"), [(signal.SIGKILL, -9, 2), (signal.SIGINT, 130, 0), (signal.SIGTERM, 130, 0)]
)
def test_after_a_signal_the_same_command_finishes_the_run(bench, sent, status, repeated):
    two_in_flight, release = threading.Event(), threading.Event()

    async def stall(request):
        if request.number == 11:
            two_in_flight.set()
        while request.number >= 10 and not release.is_set():
            await asyncio.sleep(0.01)
        return bench.right(request)

    bench.script(stall)
    line = [Path(sys.executable).with_name("run-benchmark"), *bench.flags(), "--concurrency", "2"]
    heed_sigint = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}  # Background jobs ignore it.
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, **heed_sigint) as process:
        assert two_in_flight.wait(60)
        process.send_signal(sent)
        next((line for line in process.stderr if "Stopping" in line), None)
        release.set()
        assert ("Run the same command again" in process.stderr.read()) == (sent != signal.SIGKILL)
    assert process.returncode == status
    assert bench.score() == 1
    assert len(bench.requests) == 24 + repeated


def test_after_a_full_disk_the_same_command_finishes_the_run(command, bench):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    done = command("run-benchmark", *bench.flags(), "--concurrency", "1", preexec_fn=small_disk)
    assert done.returncode == 3
    assert "Cannot write to" in done.stderr
    assert "Traceback" not in done.stderr
    assert 0 < len(bench.replies()) < 24
    assert bench.score() == 1
    assert len(bench.requests) == 24 + 1


def test_a_run_whose_reports_could_not_be_written_is_not_bought_again(command, bench):
    bench.out.mkdir()
    (bench.out / "boards").write_text("In the way.")
    assert command("run-benchmark", *bench.flags()).returncode == 3
    (bench.out / "boards").unlink()
    assert bench.score() == 1
    assert len(bench.requests) == 24
