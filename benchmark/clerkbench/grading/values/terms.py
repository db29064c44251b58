"""Reading payment terms: 'Net 30', '2/10, n/30', '30 Tage netto', 'payable à réception'."""

import re
from decimal import Decimal
from typing import NamedTuple

from clerkbench.grading.values.text import plain, read_text, without_accents, without_label

_AT_ONCE = re.compile(r"(?:up)?on receipt|immediate(?:ly)?|sofort|(?:bei|nach) erhalt|(?:a|des) reception|comptant")
_MONTH_END = re.compile(r"\beom\b|end of (?:the )?month|(?:zum )?monatsende|fin de mois")
_DISCOUNT = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:%|/(?= ?\d))")
_IDLE_WORDS = re.compile(
    r"n|nett?o?|nets|d|days?|due|in|within|payable|payment|pay|paid|terms|from|after|of|the|invoice|date|full|strictly"
    r"|discount|cash|if|for|otherwise|else|tage?n?|zahlbar|zahlung|fallig|innerhalb|binnen|von|ohne|abzug|rein|skonto"
    r"|bei|mit|sonst|ab|nach|der|rechnung|rechnungsdatum|zahlungsziel|a|sous|jours?|paiement|reglement|de|la|facture"
    r"|escompte|sans|sinon|दिन|दिनों|में|के|भीतर|भुगतान|din"
)


class Terms(NamedTuple):
    days: int
    month_end: bool = False  # Firms count this in two ways, so it equals only itself.
    discount_percent: Decimal = Decimal(0)
    discount_days: int = 0


def read_terms(given: object, locale: str) -> Terms | str | None:
    """Terms in other words than these, such as 'cash on delivery', are compared as text."""
    text = without_accents(without_label(plain(given)).casefold())
    text, at_once = _AT_ONCE.subn(" ", text)
    text, month_end = _MONTH_END.subn(" ", text)
    percents = _DISCOUNT.findall(text)
    tokens = re.findall(r"\d+|[^\d\s,.;:/()'-]+", _DISCOUNT.sub(" ", text))
    days = sorted(int(token) for token in tokens if token.isdecimal())
    if all(token.isdecimal() or _IDLE_WORDS.fullmatch(token) for token in tokens):
        match percents, days or [0] * bool(at_once):
            case [], [net]:
                return Terms(net, bool(month_end))
            case [percent], [early, net]:
                return Terms(net, bool(month_end), Decimal(percent.replace(",", ".")), early)
    return read_text(given, locale)
