"""Reading an Indian state or union territory: by name, abbreviation or GST code."""

import re

from clerkbench.grading.values.text import plain

_STATES = {
    1: "Jammu and Kashmir, JK, J&K, जम्मू और कश्मीर",
    2: "Himachal Pradesh, HP, हिमाचल प्रदेश",
    3: "Punjab, PB, पंजाब",
    4: "Chandigarh, चंडीगढ़",
    5: "Uttarakhand, UK, Uttaranchal, उत्तराखंड, उत्तराखण्ड",
    6: "Haryana, HR, हरियाणा",
    7: "Delhi, DL, NCT of Delhi, दिल्ली",
    8: "Rajasthan, RJ, राजस्थान",
    9: "Uttar Pradesh, UP, उत्तर प्रदेश",
    10: "Bihar, BR, बिहार",
    11: "Sikkim, SK, सिक्किम",
    12: "Arunachal Pradesh, AR, अरुणाचल प्रदेश",
    13: "Nagaland, NL, नागालैंड",
    14: "Manipur, MN, मणिपुर",
    15: "Mizoram, MZ, मिज़ोरम",
    16: "Tripura, TR, त्रिपुरा",
    17: "Meghalaya, ML, मेघालय",
    18: "Assam, AS, असम",
    19: "West Bengal, WB, पश्चिम बंगाल",
    20: "Jharkhand, JH, झारखंड, झारखण्ड",
    21: "Odisha, OD, Orissa, ओडिशा",
    22: "Chhattisgarh, CG, छत्तीसगढ़",
    23: "Madhya Pradesh, MP, मध्य प्रदेश",
    24: "Gujarat, GJ, गुजरात",
    26: "Dadra and Nagar Haveli and Daman and Diu",
    27: "Maharashtra, MH, महाराष्ट्र",
    29: "Karnataka, KA, कर्नाटक",
    30: "Goa, GA, गोवा",
    31: "Lakshadweep, लक्षद्वीप",
    32: "Kerala, KL, केरल",
    33: "Tamil Nadu, TN, तमिलनाडु",
    34: "Puducherry, PY, Pondicherry, पुडुचेरी",
    35: "Andaman and Nicobar Islands",
    36: "Telangana, TS, TG, तेलंगाना",
    37: "Andhra Pradesh, AP, आंध्र प्रदेश",
    38: "Ladakh, लद्दाख",
}


def _letters(text: str) -> str:
    return re.sub(r"[\d\s.,:()_-]", "", text.casefold().replace("&", "and"))


_CODES = {_letters(name): code for code, names in _STATES.items() for name in names.split(",")}


def read_state(given: object, locale: str) -> int | str | None:
    """The GST code, unless a name and a code disagree. A state elsewhere is compared as text."""
    text = plain(given)
    name = _letters(text)
    meanings: set[int | str] = {int(code) for code in re.findall(r"\d+", text)}
    if name:
        meanings.add(_CODES.get(name, name))
    return meanings.pop() if len(meanings) == 1 else None
