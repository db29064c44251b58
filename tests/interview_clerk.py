"""A clerk who plays scheme_interview from the prompt and the tools' results alone.

It reads the printed rules with a parser and a logic of its own, so it is a second opinion on the task's.
"""

import ast
import json
import re
from datetime import date, datetime
from decimal import Decimal

import clerkbench
from clerkbench.core.task import Move
from clerkbench.episodes.conversation import next_request, scripted_turns
from clerkbench.tasks.india import STATES
from clerkbench.tasks.schemes.interview.speech import CHOICES_AS_SPOKEN

DATE = r"\d\d[/-]\d\d[/-]\d{4}|\d\d? [A-Z][a-z]{2} \d{4}"
SIGNS = {
    ast.Lt: lambda a, b: a < b, ast.LtE: lambda a, b: a <= b, ast.Gt: lambda a, b: a > b, ast.GtE: lambda a, b: a >= b,
    ast.Is: lambda a, b: a == b, ast.IsNot: lambda a, b: a != b, ast.In: lambda a, b: a in b,
}  # fmt: skip
FACTORS = {
    "lakh": 10**5, "crore": 10**7, "month|मासिक|माह|mahine|maah": 12, "hectare|हेक्टेयर": Decimal("2.5"),
}  # fmt: skip


def read_date(text):
    return datetime.strptime(text.replace("-", "/"), "%d %b %Y" if " " in text else "%d/%m/%Y").date()


def without_commas(text):
    return re.sub(r"(?<=\d),(?=\d)", "", text)


class Clerk:
    """A rule is a bool, ("not", rule), ("and", rules), ("or", rules) or ("test", (person, fact), sign, operand)."""

    def __init__(self, instructions, documents):
        circular, _, file = documents.rpartition("FILE ")
        self.today = read_date(re.search(DATE, file)[0])
        self.held = re.search(r"already held: (.*)\.", file)[1].split(", ")
        relatives = re.findall(r"\((\w+), aged (\d+), (same household)?", file)
        self.scopes = {
            "family": ["applicant", *(who for who, _, _ in relatives if who in ("husband", "wife"))],
            "household": ["applicant", *(who for who, _, resident in relatives if resident)],
        }
        self.groups = {name: line.split(", ") for name, line in re.findall(r"^([A-Z_]+) = (.*)", instructions, re.M)}
        glossary = instructions.partition("\nFACTS\n")[2].partition("\nRULEBOOK")[0]
        self.choices = {f: line.split(", ") for f, line in re.findall(r"^(\w+)(?: \(.*\))?: (.*)", glossary, re.M)}
        self.choices["state"] = [state.name for state in STATES]
        self.follows = re.findall(
            r"^- (.*): (.*)", instructions.partition("FOLLOWS\n")[2].partition("\nFACTS")[0], re.M
        )
        named = re.search(r"only these schemes: (.*)\.", file)
        in_force = circular and max(map(read_date, re.findall(DATE, circular))) <= self.today
        entries = re.findall(r"^([A-Z_2]+) \((.*)\)\n Needs: (.*)(?:\n Bars: (.*))?", instructions, re.M)
        self.rules = {
            entry[0]: self._rule(*entry, without_commas(circular) if in_force else "")
            for entry in entries
            if not named or entry[0] in named[1].split(", ")
        }
        self.known, self.unknowable = {}, set()
        for who, age, _ in relatives:
            self.learn((who, "age"), int(age))

    def _rule(self, scheme, title, needs, bars, circular):
        text = without_commas(
            f"({needs}) and not ({bars.replace('; ', ') and not (') or False})".replace("; ", ") and (")
        )
        for old, new in re.findall(rf"\b{scheme}\b\D+(\d+)\D+(\d+)", circular):
            text = re.sub(rf"(?<![\w.]){old}(?![\w.])", new, text)
        text = re.sub(r"holds (\w+)", lambda found: str(found[1] in self.held), text)
        ends = {word: read_date(day) for word, day in re.findall(rf"(opens|closes) ({DATE})", title)}
        is_open = ends.get("opens", date.min) <= self.today <= ends.get("closes", date.max)
        return self.parse(f"{is_open and scheme not in self.held} and {text}", "applicant")

    def parse(self, text, person):
        return self._parse(ast.parse(text, mode="eval").body, person)

    def _parse(self, node, person):
        match node:
            case ast.Constant(truth):
                return truth
            case ast.Name(flag):
                return "test", (person, flag), ast.Is, True
            case ast.UnaryOp(_, part):
                return "not", self._parse(part, person)
            case ast.BoolOp(joiner, parts):
                return "and" if isinstance(joiner, ast.And) else "or", [self._parse(part, person) for part in parts]
            case ast.Subscript(ast.Name(scope), part):
                return "or", [self._parse(part, member) for member in self.scopes[scope]]
            case ast.Compare(ast.Constant(low), _, [ast.Name(fact), ast.Constant(high)]):
                return "and", [("test", (person, fact), ast.GtE, low), ("test", (person, fact), ast.LtE, high)]
            case ast.Compare(ast.Name(fact), [sign], [ast.Tuple(names)]):
                return "test", (person, fact), type(sign), [name.id for name in names]
            case ast.Compare(ast.Name(fact), [sign], [operand]):
                value = self.groups.get(operand.id, operand.id) if isinstance(operand, ast.Name) else operand.value
                return "test", (person, fact), type(sign), value
        raise AssertionError(ast.unparse(node))

    def truth(self, rule, known):
        match rule:
            case "test", question, sign, operand:
                return SIGNS[sign](known[question], operand) if question in known else None
            case "not", part:
                return {True: False, False: True, None: None}[self.truth(part, known)]
            case joiner, parts:
                truths, decisive = [self.truth(part, known) for part in parts], joiner == "or"
                return decisive if decisive in truths else None if None in truths else not decisive
        return rule

    def open_tests(self, rule, known):
        if self.truth(rule, known) is not None:
            return []
        if rule[0] == "test":
            return [rule]
        return [test for part in (rule[1:] if rule[0] == "not" else rule[1]) for test in self.open_tests(part, known)]

    def could_end(self, rule, outcome, known, unknowable):
        """By trying real values, so that ranges and a fact that is tested twice are allowed for."""
        tests = [test for test in self.open_tests(rule, known) if test[1] not in unknowable]
        if not tests:
            return self.truth(rule, known) == outcome
        question, operands = tests[0][1], [test[3] for test in tests if test[1] == tests[0][1]]
        values = self.choices.get(question[1]) or (
            [False, True]
            if operands[0] is True
            else {max(0, limit + step) for limit in operands for step in (-1, 0, 1)}
        )
        return any(self.could_end(rule, outcome, known | {question: value}, unknowable) for value in values)

    def learn(self, question, value):
        if question in self.known:
            assert self.known[question] == value
            return
        self.known[question], person = value, question[0]
        for condition, consequences in self.follows:
            if self.truth(self.parse(condition, person), self.known):
                for consequence in consequences.split(", "):
                    fact, _, default = consequence.removeprefix("not ").partition(" is ")
                    self.learn((person, fact), 0 if default == "0" else default or False)

    def understand(self, fact, words):
        if not isinstance(words, str):
            return words
        words = without_commas(words).lower()
        if fact in self.choices:
            spoken = {CHOICES_AS_SPOKEN.get(one, one).lower(): one for one in self.choices[fact]}
            spoken |= {one.lower(): one for one in self.choices[fact]}
            heard = [say for say in spoken if re.search(rf"\b{re.escape(say).replace('_', '[ _-]')}\b", words)]
            return spoken[max(heard, key=len)]
        if fact == "age":
            born = read_date(re.search(DATE, words.title())[0])
            return (int(f"{self.today:%Y%m%d}") - int(f"{born:%Y%m%d}")) // 10_000
        if number := re.search(r"\d+(\.\d+)?", words):
            value = Decimal(number[0])
            for unit, factor in FACTORS.items():
                value *= factor if re.search(unit, words) else 1
            return value
        return bool(re.search(r"\byes\b|haan|हाँ", words))  # "Zero" is as good as "no".

    def questions(self, hopeless_too):
        rules = [
            rule
            for rule in self.rules.values()
            if hopeless_too or any(self.could_end(rule, end, self.known, self.unknowable) for end in (False, True))
        ]
        return sorted({test[1] for rule in rules for test in self.open_tests(rule, self.known)} - self.unknowable)


def play(episode, choose, hopeless_too=True, after_each=lambda clerk: None):
    """The conversation of a clerk who asks `choose(questions that matter)` until there are none.

    Without `hopeless_too`, it drops a scheme as soon as no answers could settle it.
    """
    messages = clerkbench.render(episode)
    clerk = Clerk(*(message["content"] for message in messages))

    def call(tool, **arguments):
        messages.append(scripted_turns([[Move(tool, arguments)]], "")[0])
        return json.loads(next_request(episode, messages).messages[-1]["content"])

    while questions := clerk.questions(hopeless_too):
        person, fact = question = choose(questions)
        reply = call("ask", person=person, fact=fact)
        if "paper" in reply:
            clerk.learn(question, clerk.understand(fact, [*call("see_paper", paper=reply["paper"]).values()][-1]))
        elif "Nobody knows" in str(reply["answer"]):
            clerk.unknowable.add(question)
        else:
            clerk.learn(question, clerk.understand(fact, reply["answer"]))
        after_each(clerk)
    truths = {scheme: clerk.truth(rule, clerk.known) for scheme, rule in clerk.rules.items()}
    answer = {
        "scheme_ids": [scheme for scheme in truths if truths[scheme]],
        "undecided": [scheme for scheme in truths if truths[scheme] is None],
    }
    return [*messages, {"role": "assistant", "content": json.dumps(answer)}]
