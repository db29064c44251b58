"""Each option is declared once, and is then a flag, a keyword and a config key."""

import pydoc
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import clerkbench
from clerkbench.cli.app import app
from clerkbench.runner.options import RUN_OPTIONS


def test_both_helps_describe_every_option():
    flags = " ".join(CliRunner().invoke(app, ["run", "--help"]).output.split())
    keywords = pydoc.render_doc(clerkbench.run, renderer=pydoc.plaintext)
    for name in RUN_OPTIONS.keys() - {"models", "params"}:
        assert f"--{name.replace('_', '-')} " in flags
        assert keywords.count(f" {name}: ") == 2  # In the signature, and with its help.
    assert "--param KEY=VALUE A model parameter. Repeatable." in flags
    assert "Default: 1800." in flags
    assert "Default: 1800." in keywords


def test_a_misspelt_keyword_is_named():
    with pytest.raises(TypeError, match=r"'max_costs'. Did you mean max_cost\?"):
        clerkbench.run(max_costs=1)


def test_the_help_needs_no_heavy_library():
    program = "import sys, clerkbench.cli.app; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pydantic", "yaml", "pyarrow", "pandas", "aiohttp", "litellm"} & set(imported)
