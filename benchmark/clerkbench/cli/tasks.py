"""`clerkbench tasks`"""

import typer


def tasks() -> None:
    """List the tasks."""
    from clerkbench.tasks import TASK_NAMES, get_task

    width = max(map(len, TASK_NAMES))
    for task in map(get_task, TASK_NAMES):
        dial = f" Sizes {task.sizes[0]} to {task.sizes[-1]}." if task.sizes else ""
        typer.echo(f"{task.name:{width}}  {task.kind:7}  {task.description}{dial}")
