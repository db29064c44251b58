"""What an import settled on. It is kept beside the dataset, so that importing again changes no prompt."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple, cast, get_args

from pydantic import BaseModel, ValidationError

from clerkbench.core.episode import Episode
from clerkbench.core.errors import InputError, one_of
from clerkbench.dataset.loading import open_dataset
from clerkbench.dataset.manifest import MANIFEST
from clerkbench.episodes.stored import case_of, solution_of
from clerkbench.grading.keys import fold_key
from clerkbench.grading.values import ValueKind
from clerkbench.importing.documents import SendMode
from clerkbench.importing.headings import field_name
from clerkbench.importing.kinds import guess_kind
from clerkbench.importing.options import DEFAULT_NAME, ImportOptions, checked_name, known_locale

SETTINGS = "import-settings.json"  # No part of the dataset: it is never copied or uploaded.


class Settings(BaseModel):
    """Columns go by their field's name, which in a list is LIST.COLUMN."""

    name: str = DEFAULT_NAME
    locale: str | None = None
    table_locale: str | None = None
    send: SendMode = "auto"
    types: dict[str, ValueKind] = {}
    descriptions: dict[str, str] = {}
    skip: list[str] = []
    tags: list[str] = []
    digest: str = ""  # Of the dataset that `files` speaks of.
    files: dict[str, tuple[str, str]] = {}  # From a PDF's or picture's hash to its episode, and why it went as pages.

    def with_run_options(self, options: ImportOptions) -> "Settings":
        """With the flags that name no column."""
        send = cast(SendMode, one_of("--send", options.send, get_args(SendMode))) if options.send else self.send
        changes = {
            "name": checked_name(self.name if options.name is None else options.name),
            "locale": known_locale(options.locale) or self.locale,
            "table_locale": known_locale(options.table_locale) or self.table_locale,
            "send": send,
            "files": self.files if send == self.send else {},
        }
        return self.model_copy(update=changes)

    def with_column_options(self, options: ImportOptions, names: Collection[str]) -> "Settings":
        """A flag that names a column ends what earlier flags made of it."""
        types = {
            find_column(name, names): one_of("type", kind, get_args(ValueKind)) for name, kind in options.types.items()
        }
        described = {find_column(name, names): " ".join(text.split()) for name, text in options.descriptions.items()}
        skip, tags = ({find_column(name, names) for name in given} for given in (options.skip, options.tags))
        if both := sorted(tags & {*types, *described, *skip}):
            raise InputError(f"{both[0]} is a --tag, which is not asked for. Name it in no other flag.")
        named = {*types, *described, *skip, *tags}
        changes = {
            "types": self.types | types,
            "descriptions": {name: text for name, text in (self.descriptions | described).items() if text},
            "skip": sorted(set(self.skip) - named | skip),
            "tags": sorted(set(self.tags) - named | tags),
        }
        return self.model_copy(update=changes)

    def save(self, folder: Path) -> None:
        try:
            (folder / SETTINGS).write_text(self.model_dump_json(indent=1) + "\n", encoding="utf-8")
        except OSError as error:
            raise InputError(f"Cannot write {folder / SETTINGS}: {error.strerror}.") from None


def find_column(given: str, names: Collection[str]) -> str:
    """A list's column may go without its list's name, unless another column has its name."""
    wanted = fold_key(field_name(given))
    whole = [name for name in names if fold_key(name.replace(".", "")) == wanted]
    found = whole or [name for name in names if fold_key(name.rpartition(".")[2]) == wanted]
    return found[0] if len(found) == 1 else one_of("column", given, names)


class Earlier(NamedTuple):
    settings: Settings
    episodes: Mapping[str, Episode]


def earlier_import(folder: Path | None) -> Earlier:
    """What the folder holds already. If that is no sound import, writing will replace it or refuse."""
    if folder is None or not (folder / MANIFEST).is_file():
        return Earlier(Settings(), {})
    try:
        dataset = open_dataset(folder)
        episodes = {episode.id: episode for _, episode in dataset.rows() if dataset.manifest.origin == "imported"}
    except InputError:
        return Earlier(Settings(), {})
    if not episodes:
        return Earlier(Settings(), {})
    try:
        settings = Settings.model_validate_json((folder / SETTINGS).read_bytes())
        if settings.digest == dataset.manifest.digest:
            return Earlier(settings, episodes)
    except (OSError, ValidationError):
        pass
    return Earlier(_settings_shown(dataset.manifest.name, next(iter(episodes.values()))), episodes)


def _settings_shown(name: str, episode: Episode) -> Settings:
    """For a dataset of 0.1.0, or a copy, which has no settings file."""
    solution = solution_of(episode)
    types = {field: kind for field, kind, _ in solution.fields}
    types |= {f"{items.name}.{column}": kind for items in solution.lists for column, kind in items.columns}
    # Text is guessed afresh if it could be an address or a currency: the prompt is the same for all three.
    newer = ("address", "currency")
    kept = {field: kind for field, kind in types.items() if kind != "text" or guess_kind(field, []) not in newer}
    return Settings(name=name, types=kept, descriptions=case_of(episode).paper.descriptions)
