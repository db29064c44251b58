"""Two entries, episode by episode."""

from contextlib import suppress
from dataclasses import dataclass, replace
from math import comb
from pathlib import Path

import pandas as pd

from clerkbench.core.errors import InputError
from clerkbench.dataset.loading import Dataset
from clerkbench.dataset.selection import task_names
from clerkbench.journal.reading import read_runs
from clerkbench.journal.records import Entry, Metric
from clerkbench.journal.standing import Journal
from clerkbench.leaderboards.board import make_board
from clerkbench.leaderboards.differences import differences_by_task
from clerkbench.leaderboards.filters import Filters, chooses_episodes, open_scope
from clerkbench.leaderboards.names import display_names, find_name, made_elsewhere, matching, named_entries
from clerkbench.leaderboards.reference_rows import published_entries, published_scorecards
from clerkbench.leaderboards.scope import Scope, dataset_of, require_runs
from clerkbench.leaderboards.scorecards import Scorecard, score_entries
from clerkbench.leaderboards.statistics import ALPHA
from clerkbench.leaderboards.tables import episode_means, ranked_values, warnings_about


@dataclass(frozen=True)
class Comparison:
    base: str  # The two entries' names on the board.
    new: str
    metric: Metric
    tasks: pd.DataFrame  # All tasks first. A difference is the new entry's figure less the base's.
    flips: pd.DataFrame  # The episodes whose pass rate changed, losses first.

    @property
    def significant(self) -> bool:
        return bool(self.tasks["p_value"][0] < ALPHA)

    def holds_margin(self, margin: float) -> bool:
        """Whether the interval rules out a drop of more than `margin`."""
        return bool(self.tasks["difference_low"][0] >= -margin)


def score_pair(out: Path, filters: Filters, base: str, new: str) -> tuple[Scorecard, Scorecard]:
    """With no filter, on the base entry's own episodes, so that no other run in the folder can narrow a CI gate."""
    require_runs(out)
    dataset_is_named = filters.get("dataset") or filters.get("track")
    scope = open_scope(out, filters, None if dataset_is_named else _dataset_with(out, filters, base, new))
    journal = Journal(out, scope.dataset)
    if not chooses_episodes(filters):
        own = _decided_scope(journal, scope, base, new) or _own_scope(journal, scope.dataset, base, new) or scope
        scope = replace(own, rank_by=filters.get("rank_by") or own.rank_by, fields=scope.fields)
    before, after = _named_scorecards(journal, scope, [base, new])
    if before is after:
        raise InputError(f"{base!r} and {new!r} are one entry. Give each measurement its own --label.")
    return before, after


def _dataset_with(out: Path, filters: Filters, base: str, new: str) -> Dataset | None:
    """Of the datasets that hold most of the two, the one on which they were last run."""
    runs = [run for run in read_runs(out) if any(matching(_bare(n), display_names(run.entries)) for n in (base, new))]
    held: list[tuple[int, Dataset]] = []
    for run in {run.dataset: run for run in reversed(runs)}.values():
        with suppress(InputError):
            dataset = dataset_of(run, out)
            if set(task_names(filters.get("task"))) <= set(dataset.all_tasks):
                named = named_entries(Journal(out, dataset))
                held.append((sum(bool(matching(name, named)) for name in (base, new)), dataset))
    return max(held, key=lambda found: found[0])[1] if held else None


def _bare(name: str) -> str:
    """Without the suffix that only a whole board gives it."""
    return name.split(" [")[0]


def _decided_scope(journal: Journal, scope: Scope, base: str, new: str) -> Scope | None:
    """For two entries of the latest --until-decided: the episodes that both were given."""
    decision, named = scope.decision, named_entries(journal)
    ids = [named[find_name(name, named)].id for name in (base, new) if matching(name, named)]
    if decision is None or len(ids) < 2 or not set(ids) <= {*decision.kept, *decision.dropped}:
        return None
    return replace(scope, sample=min(map(decision.episodes_of, ids)))


def _own_scope(journal: Journal, dataset: Dataset, base: str, new: str) -> Scope | None:
    """The most episodes that were asked of the base. A published base gives way to a new entry that has fewer."""
    own = named_entries(journal)
    if matching(base, own):
        return _widest_scope(journal, dataset, own[find_name(base, own)])
    published = published_entries(dataset, journal)
    holders = dict.fromkeys(own, journal) | {name: found.journal for name, found in published.items()}
    everyone = own | {name: found.entry for name, found in published.items()}
    names = [find_name(n, own if matching(n, own) else everyone) for n in (base, new) if matching(n, everyone)]
    scopes = [_widest_scope(holders[name], dataset, everyone[name]) for name in names]
    return min(scopes, key=lambda scope: len(scope.episodes), default=None)


def _widest_scope(journal: Journal, dataset: Dataset, entry: Entry) -> Scope:
    asked = [file.run.selection for file in reversed(journal.files_of(entry))]
    scopes = [Scope(dataset, selection) for selection in dict.fromkeys(asked)]
    if len(scopes) > 1:  # Runs of one task each add up, where one selection can say so.
        alike = [scope for scope in scopes if scope.selection.split == asked[0].split]
        tasks, difficulties = zip(*(cell for scope in alike for cell in scope.cell_names), strict=True)
        joined = Scope(dataset, dataset.selection(tasks, difficulties, asked[0].split))
        if joined.positions.keys() <= {episode_id for scope in alike for episode_id in scope.positions}:
            scopes.append(joined)
    if made_elsewhere(entry):  # Nothing was asked of it, so it is any run's selection that its replies cover.
        answered = {slot.episode_id for slot in journal.standing([entry])[entry.id]}
        others = (Scope(dataset, selection) for selection in {file.run.selection: None for file in journal.files})
        scopes = [scope for scope in others if scope.positions.keys() <= answered] or scopes
    return max(scopes, key=lambda scope: len(scope.episodes))


def _named_scorecards(journal: Journal, scope: Scope, wanted: list[str]) -> list[Scorecard]:
    """A name means the user's own entry where there is one, else a published one."""
    own = named_entries(journal, scope.selection)
    published = published_entries(scope.dataset, journal, scope.positions)
    everyone = own | {name: found.entry for name, found in published.items()}
    names = []
    for given in wanted:
        if not matching(given, everyone):
            _refuse_other_dataset(given, journal.out, scope)
        names.append(find_name(given, own if matching(given, own) else everyone))
    graded = [
        *score_entries(journal, {name: own[name] for name in names if name in own}, scope),
        *published_scorecards({name: published[name] for name in names if name in published}, scope),
    ]
    return [next(scorecard for scorecard in graded if scorecard.name == name) for name in names]


def _refuse_other_dataset(given: str, out: Path, scope: Scope) -> None:
    for run in reversed(read_runs(out)):
        if matching(given, display_names(run.entries)):
            raise InputError(
                f"{given!r} was run on another dataset (digest {run.dataset[:8]}) than {scope.dataset.manifest.label}, "
                "and scores compare only on the same episodes. Run both on one dataset, and name it with --dataset."
            )


def compare(base: Scorecard, new: Scorecard) -> Comparison:
    for scorecard in (base, new):
        if not scorecard.complete:
            raise InputError(f"{scorecard.name} cannot be compared. {' '.join(warnings_about(scorecard))}")
    scope = base.scope
    scores, passes = episode_means([base, new])
    values = ranked_values([base, new])
    tasks = differences_by_task(values, scope)
    change = passes[1] - passes[0]
    flips = pd.DataFrame({"episode_id": list(scope.positions), "change": change, "base": scores[0], "new": scores[1]})
    return Comparison(base.name, new.name, scope.metric, tasks, flips[change != 0].sort_values("change", kind="stable"))


def tied_on_the_board(out: Path, scope: Scope, comparison: Comparison) -> bool:
    """Whether a difference that is significant alone is not so once the board has corrected for all its pairs."""
    journal = Journal(out, scope.dataset)
    most_pairs = comb(len(journal.entries()), 2)
    if not comparison.significant or comparison.tasks["p_value"][0] * most_pairs < ALPHA:
        return False  # This spares grading every other entry.
    pairs, names = make_board(journal, scope).pairs, [comparison.base, comparison.new]
    return not pairs.loc[pairs["model"].isin(names) & pairs["other"].isin(names), "significant"].all()
