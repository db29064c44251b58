import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

import clerkbench
from clerkbench.dataset.writing import write_dataset
from clerkbench.importing.importer import import_documents
from clerkbench.importing.options import ImportOptions
from fake_provider import FakeProvider


@contextmanager
def serving(*flags):
    line = [Path(sys.executable).with_name("clerkbench"), "serve", "--port", "0", *flags]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process, ThreadPoolExecutor() as pool:
        try:
            url = next(said.split()[2] for said in process.stderr if said.startswith("Serving on"))
            pool.submit(sys.__stderr__.writelines, process.stderr)  # A full pipe would hang the server.
            yield url
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def server():
    """The address of one `clerkbench serve`, shared because it takes seconds to start."""
    with serving() as url:
        yield url


@pytest.fixture(scope="session")
def own_server(own_data):
    with serving("--dataset", own_data) as url:
        yield url


@pytest.fixture(scope="session")
def own_data(tmp_path_factory):
    """An imported dataset with line items: a photo, and then a text that is full of markup."""
    folder = tmp_path_factory.mktemp("own")
    photo = Image.new("RGB", (500, 300), "white")
    ImageDraw.Draw(photo).text((30, 30), "Harbour Bakery\nRolls 4.20\nTotal 4.20", fill="black", font_size=40)
    photo.save(folder / "receipt.jpg")
    (folder / "bill.txt").write_text('<b>Mill & Co</b> <img src=x onerror="alert(1)">\nFlour 9.50\nTotal 9.50')
    rows = [
        {"file": file, "vendor": vendor, "total": total, "line_items": [{"description": item, "amount": total}]}
        for file, vendor, item, total in [
            ("receipt.jpg", "Harbour Bakery", "Rolls", "4.20"),
            ("bill.txt", "<b>Mill & Co</b>", "Flour", "9.50"),
        ]
    ]
    (folder / "key.jsonl").write_text("\n".join(map(json.dumps, rows)))
    import_documents(folder / "key.jsonl", folder / "mine", ImportOptions())
    return folder / "mine"


@pytest.fixture(scope="session")
def scan():
    return clerkbench.generate("invoice_extraction", "easy", 0, track="scan")


@pytest.fixture(scope="session")
def scan_data(tmp_path_factory, scan):
    folder = tmp_path_factory.mktemp("scans")
    write_dataset(folder, "scans", "generated", [("test", scan)], "scan")
    return folder


@pytest.fixture
def run_inspect(tmp_path, monkeypatch):
    """Inspect's log of a task on a dataset, and the requests that it sent to a scripted provider."""
    import inspect_ai

    def run(task, dataset, script):
        monkeypatch.setenv("LOCAL_API_KEY", "none")
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
        with FakeProvider(script) as provider:
            (log,) = inspect_ai.eval(
                f"clerkbench/{task}",
                model="openai-api/local/m",
                model_base_url=provider.url,
                task_args={"dataset": str(dataset)},
                log_dir=str(tmp_path / "logs"),
                display="none",
            )
        assert log.status == "success", log.error
        return log, provider.requests

    return run
