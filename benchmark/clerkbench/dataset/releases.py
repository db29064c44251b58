"""The releases that ship. To add one, add a row and build its folder; an earlier row never changes."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from clerkbench.core.errors import InputError, one_of
from clerkbench.core.paths import shipped
from clerkbench.dataset.manifest import DEFAULT_TRACK, MANIFEST, read_manifest
from clerkbench.dataset.selection import Names, task_names


@dataclass(frozen=True)
class Release:
    track: str
    name: str
    folder: str  # Within data/.
    tasks: tuple[str, ...]
    sizes: Mapping[str, int]  # For each split, the episodes per task and difficulty.

    @property
    def path(self) -> Path:
        return shipped("data") / self.folder

    @property
    def digest(self) -> str | None:
        """None until its folder is built."""
        return read_manifest(self.path).digest if (self.path / MANIFEST).is_file() else None


# Oldest first. A track's last release is the one that new runs get.
RELEASES = [
    Release(
        track="text",
        name="clerkbench-v1",
        folder=".",
        tasks=(
            "ration_reconciliation",
            "register_recovery",
            "scheme_identification",
            "scheme_ranking",
            "form_filling",
            "invoice_extraction",
            "invoice_audit",
            "payment_matching",
        ),
        sizes={"test": 100, "dev": 10},
    ),
    Release(
        track="scan",
        name="clerkbench-scan-v1",
        folder="scan",
        tasks=("ration_reconciliation", "form_filling", "invoice_extraction", "invoice_audit"),
        sizes={"test": 20, "dev": 1},
    ),
    Release(
        track="agent",
        name="clerkbench-agent-v1",
        folder="agent",
        tasks=("scheme_interview", "payables_desk"),
        sizes={"test": 30, "dev": 3},
    ),
]


def current_release(track: str | None = None, task: Names = None) -> Release:
    """The newest release of the track that is named, or else implied by the tasks."""
    chosen = choose_track(track, task)
    return next(release for release in reversed(RELEASES) if release.track == chosen)


def first_release_with(track: str, *tasks: str) -> Release | None:
    """The oldest one, so that no later release changes the answer."""
    return next((r for r in RELEASES if r.track == track and set(tasks) <= set(r.tasks)), None)


def release_with_digest(digest: str) -> Release | None:
    return next((release for release in RELEASES if release.digest == digest), None)


def release_named(name: str) -> Release | None:
    return next((release for release in RELEASES if release.name == name), None)


def choose_track(track: str | None = None, task: Names = None) -> str:
    """The named track, else the first that has all the named tasks. A task that is in no release fits any track."""
    tracks = list(dict.fromkeys(release.track for release in RELEASES))
    homes = {name: [t for t in tracks if first_release_with(t, name)] for name in task_names(task)}
    candidates = [DEFAULT_TRACK, *tracks] if track is None else [one_of("track", track, tracks)]
    for candidate in candidates:
        if all(candidate in home for home in homes.values() if home):
            return candidate
    where = "; ".join(f"{name} is on {' and '.join(home)}" for name, home in homes.items() if home)
    problem = "No one track has" if track is None else f"The {candidates[0]} track does not have"
    raise InputError(f"{problem} all of these tasks: {where}. Run one track at a time.")
