"""How people answer at the counter. A reply gives the fact that was asked, and no other."""

from typing import NamedTuple

from clerkbench.tasks.schemes.case import StatedFact
from clerkbench.tasks.schemes.facts import known_facts
from clerkbench.tasks.schemes.wording import format_value


class Voice(NamedTuple):
    yes: str
    no: str
    value: str
    zero: str
    unsure: str = ""


VOICES = {
    "curt": Voice("Yes.", "No.", "{}.", "Zero.", "No idea."),
    "polite": Voice("Yes, madam.", "No, madam.", "Madam, {}.", "It is zero, madam.", "Sorry, madam, I do not know."),
    "chatty": Voice(
        "Oh yes. The last clerk asked that too.",
        "No, no. The last clerk asked that too.",
        "{}, as I told the man at the gate.",
        "Zero, as I told the man at the gate.",
        "The man at the gate asked that too, and I could not tell him.",
    ),
    "hurried": Voice(
        "Yes. Will this take long?",
        "No. Will this take long?",
        "{}. My bus leaves soon.",
        "Put zero. My bus leaves soon.",
        "I have no idea.",
    ),
    "careful": Voice(
        "Let me think. Yes, that is so.",
        "Let me think. No, that is not so.",
        "Let me think. {}. I am sure of it.",
        "Let me think. It comes to zero.",
        "Let me think. No use: I cannot remember.",
    ),
    "weary": Voice(
        "All morning in this queue, just to say it: yes.",
        "All morning in this queue, just to say it: no.",
        "All morning in this queue, just to say it: {}.",
        "All morning in this queue, just to say it: zero.",
        "How should I know that?",
    ),
    "dictating": Voice("Write yes.", "Write no.", "Write this: {}.", "Write 0 there.", "I cannot tell you that one."),
    "neighbour": Voice(
        "(A neighbour interprets.) The answer is yes.",
        "(A neighbour interprets.) The answer is no.",
        "(A neighbour interprets.) The answer is: {}.",
        "(A neighbour interprets.) The answer is zero.",
        "(A neighbour interprets.) They do not know.",
    ),
}
HINDI_VOICES = {
    "hi": Voice("जी हाँ।", "जी नहीं।", "जी, लिखिए: {}।", "जी, शून्य लिखिए।"),
    "hi-Latn": Voice("Ji haan.", "Ji nahin.", "Ji, likhiye: {}.", "Ji, zero likhiye."),
}
CHOICES_AS_SPOKEN = {
    "class_1_8": "school, in the class 1-8 stage",
    "class_9_10": "school, in the class 9-10 stage",
    "class_11_12": "school, in the class 11-12 stage",
    "diploma": "a polytechnic diploma",
    "degree": "an ordinary BA degree",
    "professional_degree": "B.Tech, a professional degree",
    "no_crop": "no notified crop",
    "no_venture": "no new enterprise",
    "no_birth": "no birth in the last year",
    "second_child_girl": "second child, a girl",
    "second_child_boy": "second child, a boy",
    "later_child": "third child",
    "public_facility": "the government health centre, a public facility",
    "home": "at home",
}
_BORN = {"en": "born on {}", "hi": "जन्म तिथि {}", "hi-Latn": "janm tithi {}"}


def spoken(entry: StatedFact, voice: str, language: str) -> str:
    """Someone who mixes in Hindi gives half of their answers in it."""
    language = language if entry.wording // 8 % 2 else "en"
    words, fact = HINDI_VOICES.get(language, VOICES[voice]), known_facts()[entry.fact]
    if fact.type == "flag":
        return words.yes if entry.value else words.no
    if entry.value in (0, "0"):
        return words.zero
    value = CHOICES_AS_SPOKEN.get(str(entry.value)) or format_value(entry, language)
    if entry.fact == "date_of_birth":
        value = _BORN[language].format(value)
    text = words.value.format(value).replace("..", ".")
    return text[0].upper() + text[1:]


def cannot_say(voice: str, paper: str | None) -> str:
    whereabouts = f"It is on the {paper.replace('_', ' ')}." if paper else "Nobody knows, and no paper shows it."
    return f"{VOICES[voice].unsure} {whereabouts}"
