"""Printing a case through its task's jinja2 template."""

import filecmp
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined, nodes
from jinja2.exceptions import TemplateError, TemplateSyntaxError
from jinja2.runtime import Context

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError
from clerkbench.core.messages import Message, Part, with_images
from clerkbench.core.paths import expand_home, shipped
from clerkbench.episodes.stored import case_of, check_episode
from clerkbench.tasks import TASK_NAMES, get_task
from clerkbench.tasks.scanned import scanned_task

_BLOCKS = ("instructions", "documents")


class Templates:
    """`<task>.j2` has an `instructions` block and a `documents` block, or neither and is one user message."""

    def __init__(self, *folders: Path) -> None:
        originals = PrefixLoader({"shipped": FileSystemLoader(shipped("prompts"))})
        self.jinja = Environment(
            loader=ChoiceLoader([FileSystemLoader(folders, encoding="utf-8-sig"), originals]),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )

    def print_case(self, task: str, case: object) -> tuple[str, str]:
        return self._print(f"{task}.j2", get_task(task).view(case))

    def print_scan(self, task: str, case: object) -> tuple[str, str]:
        """The words that go with a scan's pages."""
        return self._print(f"scan/{task}.j2", _scan_view(task, case))

    def _print(self, file: str, view: dict[str, Any]) -> tuple[str, str]:
        template = self.jinja.get_template(file)
        context = template.new_context(view)
        printed: dict[str, str] = {}

        def set_aside(name: str, context: Context) -> Iterator[str]:
            printed[name] = "".join(context.blocks[name][1](context))
            return iter(())

        # Overriding the two blocks, as a child template would, leaves `extends`, `super` and top-level macros working.
        for name in _BLOCKS:
            context.blocks.setdefault(name, []).insert(0, partial(set_aside, name))
        outside = "".join(template.root_render_func(context)).strip()
        if outside and "documents" in printed:
            raise TemplateError(f"{outside[:40]!r} stands outside the blocks named instructions and documents")
        documents = printed.get("documents", outside).strip("\n").rstrip()
        if not documents:
            raise TemplateError("the user message is empty")
        return printed.get("instructions", "").strip(), documents


def _scan_view(task: str, case: object) -> dict[str, Any]:
    scanned = scanned_task(task)
    return scanned.rules_view(case) | {"marks": scanned.marks}


@cache
def shipped_templates() -> Templates:
    return Templates(shipped("prompts"))


class OwnPrompts:
    """A user's templates. Each replaces the shipped file of its name; the rest stay as shipped."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = expand_home(folder)
        if not self.folder.is_dir():
            raise InputError(f"{self.folder} is not a folder. Name the folder that holds your templates.")
        self._templates = Templates(self.folder, shipped("prompts"))
        names = [name for name in FileSystemLoader(self.folder).list_templates() if "/." not in f"/{name}"]
        names = [name for name in names if not self._is_copied_layout(name)]
        meant = [name for name in names if not Path(name).name.startswith("_")]
        if not meant:
            raise InputError(f"There is no template in {self.folder}. Name each after its task, as TASK.j2.")
        known = [name for name in FileSystemLoader(shipped("prompts")).list_templates() if name.endswith(".j2")]
        for name in meant:
            if name not in known:
                close = get_close_matches(name, known, n=1)
                mend = f"Name it {close[0]}" if close else "Name it TASK.j2"
                raise InputError(
                    f"The template {self.folder / name} matches no task. {mend}, or start its name with _ if it is "
                    f"no task's template. The tasks: {', '.join(TASK_NAMES)}."
                )
        self.digest = sha256(repr([(name, self._source(name)) for name in names]).encode()).hexdigest()

    def _is_copied_layout(self, name: str) -> bool:
        """A copy of the whole shipped folder also holds the layouts of pages, which no prompt uses."""
        original = shipped("prompts") / name
        return not name.endswith(".j2") and original.is_file() and filecmp.cmp(original, self.folder / name, False)

    def _source(self, name: str) -> str:
        try:
            source = (self.folder / name).read_text(encoding="utf-8-sig")
            tree = self._templates.jinja.parse(source)
            _check_nothing_is_dropped(tree)
        except TemplateSyntaxError as error:
            raise InputError(f"{self.folder / name}, line {error.lineno}: {error.message}") from None
        except UnicodeDecodeError:
            raise InputError(f"{self.folder / name} is not UTF-8 text. Save it as UTF-8.") from None
        except OSError as error:
            raise InputError(f"Cannot read {self.folder / name}: {error.strerror}.") from None
        return source

    def print_episode(self, episode: Episode) -> tuple[str, str]:
        case = case_of(episode)
        print_words = self._templates.print_scan if episode.twin else self._templates.print_case
        try:
            return print_words(episode.task, case)
        except RecursionError:
            fault = f'one includes itself. To build on the shipped one, name it "shipped/{episode.task}.j2"'
        except Exception as error:  # A template is a program, and can raise anything.
            fault = str(error).rstrip(".") if isinstance(error, TemplateError) else repr(error)
        variables = ", ".join(_scan_view(episode.task, case) if episode.twin else get_task(episode.task).view(case))
        if episode.twin:
            fault += ". A scan's documents are its pages: a template needs an instructions block, and cannot print them"
        raise InputError(f"The templates in {self.folder} fail on {episode.id}: {fault}. They can use: {variables}.")


def _check_nothing_is_dropped(tree: nodes.Template) -> None:
    """jinja2 silently skips what a template prints outside its blocks, once it extends another."""
    if tree.find(nodes.Extends):
        for node in (child for output in tree.body if isinstance(output, nodes.Output) for child in output.nodes):
            if not isinstance(node, nodes.TemplateData) or node.data.strip():
                raise TemplateSyntaxError("after `extends`, text outside a block is never printed.", node.lineno)


def render(episode: Episode, prompts: OwnPrompts | str | Path | None = None) -> list[Message]:
    """The chat messages for an episode, ready to send: those stored with it, or its case through other templates."""
    check_episode(episode)
    own = prompts if isinstance(prompts, OwnPrompts | None) else OwnPrompts(prompts)
    return [with_images(message) for message in first_messages(episode, own)]


def first_messages(episode: Episode, prompts: OwnPrompts | None = None) -> list[Message]:
    """The messages that open an episode, with its pages still unread."""
    instructions, documents = prompts.print_episode(episode) if prompts else (episode.instructions, episode.documents)
    # Providers advise images before the text that asks about them.
    parts: list[Part] = [{"type": "page", "page": page} for page in episode.pages]
    user: Message = {"role": "user", "content": [*parts, {"type": "text", "text": documents}] if parts else documents}
    return [{"role": "system", "content": instructions}, user] if instructions else [user]
