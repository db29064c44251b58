"""Finding a task that is on the scan track."""

from typing import Any

from clerkbench.core.errors import InputError
from clerkbench.core.papers import ScannedTask
from clerkbench.tasks import get_task


def scanned_task(name: str) -> ScannedTask[Any, Any]:
    task = get_task(name)
    if not isinstance(task, ScannedTask):
        raise InputError(f"{task.name} is not on the scan track.")
    return task
