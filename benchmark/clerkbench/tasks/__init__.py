"""The registry. Each module named here has a `TASK`, imported on first use."""

from functools import cache
from importlib import import_module
from typing import Any

from clerkbench.core.errors import InputError, one_of
from clerkbench.core.task import AgentTask, OneCallTask

_ONE_CALL_MODULES = {
    "ration_reconciliation": "ration.reconciliation.task",
    "register_recovery": "ration.register_recovery.task",
    "scheme_identification": "schemes.identification.task",
    "scheme_ranking": "schemes.ranking.task",
    "form_filling": "schemes.form_filling.task",
    "invoice_extraction": "invoices.extraction.task",
    "invoice_audit": "invoices.audit.task",
    "payment_matching": "invoices.payment_matching.task",
}
_AGENT_MODULES = {
    "scheme_interview": "schemes.interview.task",
    "payables_desk": "invoices.payables_desk.task",
}
_MODULES = _ONE_CALL_MODULES | _AGENT_MODULES

TASK_NAMES = tuple(_MODULES)
ONE_CALL_TASK_NAMES = tuple(_ONE_CALL_MODULES)
AGENT_TASK_NAMES = tuple(_AGENT_MODULES)
DEFAULT_TASK = "invoice_extraction"  # What a reset that names no task plays.


@cache
def get_task(name: str) -> OneCallTask[Any, Any] | AgentTask[Any, Any]:
    module = import_module(f"clerkbench.tasks.{_MODULES[one_of('task', name, TASK_NAMES)]}")
    task: OneCallTask[Any, Any] | AgentTask[Any, Any] = module.TASK
    return task


def one_call_task(name: str) -> OneCallTask[Any, Any]:
    """For callers that cannot play an agent task."""
    task = get_task(name)
    if isinstance(task, AgentTask):
        raise InputError(f"{task.name} is played with tools, not answered in one call.")
    return task


def agent_task(name: str) -> AgentTask[Any, Any]:
    """For callers that can only play with tools."""
    task = get_task(name)
    if not isinstance(task, AgentTask):
        raise InputError(f"{task.name} is answered in one call, not played with tools.")
    return task
