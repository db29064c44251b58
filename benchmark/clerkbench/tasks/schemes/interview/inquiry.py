"""What the answers so far settle, and which questions still matter: the rules in three-valued logic."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from clerkbench.tasks.schemes.interview.case import ON_FILE, Clause, Inference


def verdict(clause: Clause, known: Collection[str]) -> bool | None:
    """None while it is open. The outcome of a check is read only once its question is known."""
    decisive, outcome = not clause.needs_all, clause.needs_all
    is_open = False
    for question, passes in clause.checks:
        if question not in known:
            is_open = True
        elif passes == decisive:
            return decisive
    for part in clause.clauses:
        if (found := verdict(part, known)) == decisive:
            return decisive
        is_open = is_open or found is None
    return None if is_open else outcome


def open_questions(clause: Clause, known: Collection[str]) -> Iterator[str]:
    """Those of open checks, where every clause around the check is open too."""
    if verdict(clause, known) is None:
        yield from (question for question, _ in clause.checks if question not in known)
        for part in clause.clauses:
            yield from open_questions(part, known)


def questions_in(clause: Clause) -> Iterator[str]:
    yield from (question for question, _ in clause.checks if question != ON_FILE)
    for part in clause.clauses:
        yield from questions_in(part)


class Inquiry:
    """What a clerk knows, part of the way through an interview."""

    def __init__(self, rules: Mapping[str, Clause], inferences: Sequence[Inference]) -> None:
        self.rules, self.inferences = rules, inferences
        self.known: set[str] = set()
        self.unanswerable: set[str] = set()  # Asked, and nobody knew.
        self.learn([ON_FILE])

    def learn(self, questions: Iterable[str]) -> None:
        for question in questions:
            if question not in self.known:
                self.known.add(question)
                for premise, holds, gives in self.inferences:
                    if holds and premise == question:
                        self.learn(gives)

    def verdict(self, scheme: str) -> bool | None:
        return verdict(self.rules[scheme], self.known)

    def matters(self, question: str) -> bool:
        return any(question in open_questions(rule, self.known) for rule in self._rules_by_question.get(question, ()))

    def could_spare_a_question(self, question: str) -> bool:
        """Whether some answer to it would give, by inference, an answer that matters."""
        reached, premises = {question}, [question]
        for premise in premises:
            further = {q for one in self.inferences if one.premise == premise for q in one.gives} - reached
            reached |= further
            premises += further
        return any(map(self.matters, reached - {question}))

    def worth_asking(self) -> list[str]:
        """The questions that matter and may yet be answered, each once for every scheme that it bears on."""
        by_scheme = (dict.fromkeys(open_questions(rule, self.known)) for rule in self.rules.values())
        return [question for questions in by_scheme for question in questions if question not in self.unanswerable]

    def is_beyond_settling(self, scheme: str) -> bool:
        """Whether it stays open whatever else is asked, and whatever the answers."""
        return not any(self._could_end(self.rules[scheme], outcome) for outcome in (True, False))

    def _could_end(self, clause: Clause, outcome: bool) -> bool:
        parts = [
            passes == outcome if question in self.known else question not in self.unanswerable
            for question, passes in clause.checks
        ]
        parts += [self._could_end(part, outcome) for part in clause.clauses]
        return all(parts) if clause.needs_all == outcome else any(parts)

    @cached_property
    def _rules_by_question(self) -> dict[str, list[Clause]]:
        found: dict[str, list[Clause]] = {}
        for rule in self.rules.values():
            for question in set(questions_in(rule)):
                found.setdefault(question, []).append(rule)
        return found
