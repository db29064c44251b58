"""Printing a case through its task's jinja2 template."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError, TemplateSyntaxError

from clerkbench.core.contract import Episode, Message
from clerkbench.core.errors import InputError, one_of
from clerkbench.dataset.shipped import shipped
from clerkbench.tasks import TASK_NAMES, get_task
from clerkbench.tasks.grading import case_of


class Templates:
    """`<task>.j2` has an `instructions` block and a `documents` block, or neither and is one user message."""

    def __init__(self, *folders: Path) -> None:
        self.jinja = Environment(
            loader=FileSystemLoader(folders, encoding="utf-8-sig"),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )

    def print_case(self, task: str, case: object) -> tuple[str, str]:
        template = self.jinja.get_template(f"{task}.j2")
        view = get_task(task).view(case)
        if "documents" not in template.blocks:
            return "", template.render(view).strip()
        context = template.new_context(view)
        printed = {name: "".join(block(context)) for name, block in template.blocks.items()}
        return printed.get("instructions", "").strip(), printed["documents"].strip("\n").rstrip()


@cache
def shipped_templates() -> Templates:
    return Templates(shipped("prompts"))


class OwnPrompts:
    """A user's templates. Each replaces the shipped file of its name; the rest stay as shipped."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self._templates = Templates(self.folder, shipped("prompts"))
        names = [name for name in FileSystemLoader(self.folder).list_templates() if "/." not in f"/{name}"]
        if not names:
            raise InputError(f"There is no template in {self.folder}. Name each after its task, as TASK.j2.")
        known = shipped_templates().jinja.list_templates()
        for name in names:
            if name not in known and not Path(name).name.startswith("_"):
                task = one_of("task for the template", name.split(".")[0], TASK_NAMES)
                raise InputError(f"The template {self.folder / name} matches no task. Name it {task}.j2.")
        self.digest = sha256(repr([(name, self._source(name)) for name in names]).encode()).hexdigest()

    def _source(self, name: str) -> str:
        try:
            source = (self.folder / name).read_text(encoding="utf-8-sig")
            self._templates.jinja.parse(source)
        except TemplateSyntaxError as error:
            raise InputError(f"{self.folder / name}, line {error.lineno}: {error.message}") from None
        except UnicodeDecodeError:
            raise InputError(f"{self.folder / name} is not UTF-8 text. Save it as UTF-8.") from None
        return source

    def render(self, episode: Episode) -> list[Message]:
        try:
            return _messages(*self._templates.print_case(episode.task, case_of(episode)))
        except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
            variables = ", ".join(get_task(episode.task).view(case_of(episode)))
            raise InputError(
                f"The templates in {self.folder} fail on {episode.id}: {error}. They can use: {variables}."
            ) from None


def render(episode: Episode, prompts: OwnPrompts | str | Path | None = None) -> list[Message]:
    """The chat messages for an episode: those stored with it, or its case printed through other templates."""
    if prompts is None:
        return _messages(episode.instructions, episode.documents)
    return (prompts if isinstance(prompts, OwnPrompts) else OwnPrompts(prompts)).render(episode)


def _messages(instructions: str, documents: str) -> list[Message]:
    system = [{"role": "system", "content": instructions}] if instructions else []
    return [*system, {"role": "user", "content": documents}]
