"""A user's own templates."""

import pytest

import clerkbench
from clerkbench import InputError
from clerkbench.core.paths import shipped

NAME = "invoice_audit.j2"
SHIPPED = (shipped("prompts") / NAME).read_text(encoding="utf-8")
EXTENDS = '{% extends "shipped/invoice_audit.j2" %}\n'
EPISODE = clerkbench.generate("invoice_audit", "easy", 1)


def printed(folder, files):
    for name, source in files.items():
        (folder / name).write_text(source, encoding="utf-8")
    return [message["content"] for message in clerkbench.render(EPISODE, folder)]


@pytest.mark.parametrize(
    ("source", "messages"),
    [
        (SHIPPED, [EPISODE.instructions, EPISODE.documents]),
        (
            EXTENDS + "{% block instructions %}Think. {{ super() }}{% endblock %}",
            [f"Think. {EPISODE.instructions}", EPISODE.documents],
        ),
        ("{% macro m() %}b{% endmacro %}{% set a = 1 %}{% block documents %}{{ a }}{{ m() }}{% endblock %}", ["1b"]),
        ("{% block instructions %}a{% endblock %}\nb", ["a", "b"]),
        ("a\n", ["a"]),
    ],
    ids=["copy", "extended", "top-level names", "no documents block", "no block"],
)
def test_all_that_a_template_prints_reaches_the_model(tmp_path, source, messages):
    assert printed(tmp_path, {NAME: source}) == messages


@pytest.mark.parametrize(
    ("message", "files"),
    [
        ("'Think.' stands outside", {NAME: SHIPPED + "Think."}),
        ("stands outside", {NAME: SHIPPED.replace("block instructions", "block system")}),
        ("line 2: after `extends`", {NAME: EXTENDS + "Think."}),
        ('name it "shipped/invoice_audit.j2"', {NAME: '{% extends "invoice_audit.j2" %}'}),
        ("is empty", {NAME: ""}),
        ("KeyError", {NAME: "{{ {}.pop(1) }}"}),
        *((f"'{name}' is undefined", {NAME: f"{{{{ {name} }}}}"}) for name in ("answer", "solution", "case")),
        ("There is no template", {"_part.j2": "a"}),
        ("Name it invoice_audit.j2", {"invoice-audit.txt": "a"}),
        ("start its name with _", {NAME: SHIPPED, "README.md": "a"}),
    ],
)
def test_a_faulty_template_is_refused(tmp_path, message, files):
    with pytest.raises(InputError, match=message):
        printed(tmp_path, files)


def test_a_file_in_place_of_the_folder_is_refused():
    with pytest.raises(InputError, match="not a folder"):
        clerkbench.render(EPISODE, shipped("prompts") / NAME)
