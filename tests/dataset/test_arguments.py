"""Arguments as people get them wrong."""

import os

import numpy as np
import pytest

from clerkbench import InputError, generate, grade, load, render

EPISODE = generate("invoice_audit", "easy", 1)


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("whole number, not '5'", lambda: load(limit="5")),
        ("whole number, not 2.5", lambda: load(limit=2.5)),
        ("Unknown task 3", lambda: load(task=3)),
        ("or hf://org/name", lambda: load(dataset="org/name")),
        ("Unknown task", lambda: generate(["invoice_audit"], "easy", 1)),
        ("not None", lambda: generate("invoice_audit", "easy", None)),
        ("not 1.0", lambda: generate("invoice_audit", "easy", 1.0)),
        ("not '12'", lambda: generate("register_recovery", "easy", 1, size="12")),
        ("no options", lambda: generate("invoice_audit", "easy", 1, options={"a": "b"})),
        ("citizen_id, as text", lambda: generate("form_filling", "easy", 1, options={"citizen_id": 5})),
        ("json.dumps", lambda: grade(EPISODE, {"findings": []})),
        ("one episode", lambda: grade("{}", EPISODE)),
        ("one episode", lambda: render([EPISODE])),
    ],
)
def test_a_wrong_argument_is_named(message, call):
    with pytest.raises(InputError, match=message):
        call()


def test_numpy_integers_and_an_empty_reply_are_taken():
    assert generate("invoice_audit", "easy", np.int64(1)) == EPISODE
    assert len(load("invoice_audit", split="dev", limit=np.int64(2))) == 2
    assert grade(EPISODE, None) == grade(EPISODE, "")


@pytest.mark.parametrize("source", [["absent"], ["hf://no-slash"], [".", "--dataset", "."]])
def test_verify_tells_a_wrong_source_from_a_failed_check(command, source):
    result = command("clerkbench", "dataset", "verify", *source)
    assert (result.returncode, result.stdout) == (2, "")


def test_a_tilde_in_out_is_the_home_folder(command, tmp_path):
    flags = ["--out=~/set", "--task", "invoice_audit", "--limit", 1]
    command("clerkbench", "dataset", "generate", *flags, env=os.environ | {"HOME": str(tmp_path / "home")})
    assert load(split="train", dataset=tmp_path / "home/set")
