import json
from itertools import count

import pytest
from jsonschema import Draft202012Validator
from openpyxl import Workbook

import clerkbench
from clerkbench.core.errors import InputError
from clerkbench.importing.importer import import_documents
from clerkbench.importing.options import ImportOptions
from importing.samples import as_csv


@pytest.fixture
def imported(tmp_path):
    """Import rows, a file's text, a workbook or a folder. Gives the episodes, and keeps the report as `.report`."""
    folders = (tmp_path / f"out{n}" for n in count())

    def run(content, suffix=".csv", *, out=None, **options):
        if isinstance(content, Workbook):
            content.save(path := tmp_path / "table.xlsx")
        elif isinstance(content, list | str | bytes):
            content = as_csv(content) if isinstance(content, list) else content
            (path := tmp_path / f"table{suffix}").write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            path = content
        folder = tmp_path / out if out else next(folders)
        try:
            run.report = import_documents(path, folder, ImportOptions(**options))
        except InputError:
            assert out or not folder.exists()
            raise
        episodes = clerkbench.load(dataset=folder)
        for episode in episodes[:20]:  # Whatever was imported, --json-schema must leave room for the right answer.
            Draft202012Validator(clerkbench.schema(episode)).validate(json.loads(episode.answer))
        return episodes

    return run
