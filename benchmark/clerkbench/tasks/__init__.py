"""The registry. Each module named here has a `TASK`, imported on first use."""

from functools import cache
from importlib import import_module
from typing import Any

from clerkbench.core.errors import one_of
from clerkbench.core.task import Task

_MODULES = {
    "ration_reconciliation": "ration.reconciliation",
    "register_recovery": "ration.register_recovery",
    "scheme_identification": "schemes.identification",
    "scheme_ranking": "schemes.ranking",
    "form_filling": "schemes.form_filling",
    "invoice_extraction": "invoices.extraction",
    "invoice_audit": "invoices.audit",
    "payment_matching": "invoices.payment_matching",
}

TASK_NAMES = tuple(_MODULES)
DEFAULT_TASK = "invoice_extraction"  # What a reset that names no task plays.


@cache
def get_task(name: str) -> Task[Any, Any]:
    task: Task[Any, Any] = import_module(f"clerkbench.tasks.{_MODULES[one_of('task', name, TASK_NAMES)]}").TASK
    return task
