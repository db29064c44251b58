"""Invented firms and banks, with identifiers that pass their checksums."""

from random import Random
from string import ascii_uppercase
from typing import Literal, NamedTuple

from stdnum import luhn
from stdnum.iso7064 import mod_11_10, mod_97_10
from stdnum.us import rtn

from clerkbench.core.task import Record

Country = Literal["IN", "US", "GB", "IE", "DE", "FR"]


class Firm(Record):
    name: str
    street: str
    town: str  # With its postcode, as on an envelope.
    state: str  # Empty outside India and the United States.
    tax_id: str  # GSTIN, VAT number or EIN.


class BankAccount(Record):
    bank: str
    bic: str
    number: str  # The IBAN, where the country has them.
    branch: str  # IFSC or routing number; empty beside an IBAN.


class _Names(NamedTuple):
    houses: str
    trades: str
    forms: str
    streets: str
    towns: str  # "town/state" where there are states.
    banks: str  # "name/the first four letters of its BIC".


GST_STATE_CODES = {
    "Punjab": "03",
    "Rajasthan": "08",
    "Uttar Pradesh": "09",
    "West Bengal": "19",
    "Madhya Pradesh": "23",
    "Gujarat": "24",
    "Maharashtra": "27",
    "Karnataka": "29",
    "Tamil Nadu": "33",
    "Telangana": "36",
}

_NAMES: dict[Country, _Names] = {
    "IN": _Names(
        "Amaltas|Bhairavi|Chandrakor|Devgandhar|Girnarika|Harsingar|Indivar|Jaltarang|Kachnar|Lohitya|Malkauns|"
        "Nilotpal|Palashvan|Rudraveena|Saptaparni|Tamraparni|Udayagiri|Vasantika|Kadambini|Shirishvan|Hemantika",
        "Traders|Enterprises|Agencies|Industries|Distributors|Udyog|Supplies|Marketing|Overseas|Commercial",
        "Pvt. Ltd.|Private Limited|LLP|Ltd.",
        "Plot {}, Industrial Area Phase II|{}, Station Road|Shop {}, New Market|{}, Ring Road|Gala {}, Transport Nagar",
        "Ludhiana 141003/Punjab|Jaipur 302013/Rajasthan|Kanpur 208012/Uttar Pradesh|Howrah 711101/West Bengal|"
        "Indore 452015/Madhya Pradesh|Rajkot 360002/Gujarat|Surat 395002/Gujarat|Pune 411026/Maharashtra|"
        "Nashik 422007/Maharashtra|Hubballi 580030/Karnataka|Coimbatore 641006/Tamil Nadu|Warangal 506002/Telangana",
        "Sahyagiri Commercial Bank/SHYG|Tungavati Bank/TNGV|Purvodaya Mercantile Bank/PRVM|Marudesh Bank/MRDX",
    ),
    "US": _Names(
        "Alderquist|Bramlow|Cedarvane|Dunmarrow|Elkhollow|Fallbrandt|Garrowby|Hollisfield|Ironvale|Juniper Flats|"
        "Kessendale|Larkmoor|Merriwold|Norcaster|Oxbury Point|Pellworth|Quillfeather|Redmarsh|Stavely|Tollandry",
        "Supply|Wholesale|Industries|Distribution|Trading|Products|Mercantile|Partners",
        "Inc.|LLC|Corp.",
        "{} Commerce Drive|{} Foundry Street|{} Mill Creek Road|{} Depot Avenue|{} Lakeview Parkway",
        "Dayton, OH 45404/Ohio|Tulsa, OK 74107/Oklahoma|Reno, NV 89502/Nevada|Albany, NY 12205/New York|"
        "Waco, TX 76712/Texas|Fresno, CA 93725/California|Macon, GA 31206/Georgia|Tacoma, WA 98421/Washington",
        "Prairie Lantern Bank/PRLN|Tidewell National Bank/TDWL|Copperfork Trust/CPFK|Bluestem Harbor Bank/BSHB",
    ),
    "GB": _Names(
        "Ashcombe Vale|Birtlewood|Cawthray|Dellingham|Eskerby|Fenwarden|Gorsemoor|Harrowmere|Inglethwaite|Kelderby|"
        "Loxwell|Marlpenny|Netherquay|Orrinshaw|Pennyholt|Ravelstoke|Saltmarrow|Thornaby Cross|Wexcombe|Yarrowgate",
        "Supplies|Wholesale|Trading|Distribution|Merchants|Products|Industries",
        "Ltd|Limited|plc",
        "Unit {}, Canal Wharf|{} Tannery Lane|{} Priory Road|Unit {}, Moorside Estate|{} Corn Street",
        "Leeds LS11 5QP|Bristol BS2 0YA|Derby DE21 6UZ|Norwich NR6 6RX|Swansea SA6 8QR|Dundee DD2 4UH",
        "Wealdstoke Bank/WLDK|Pennine Lantern Bank/PNLT|Marchford & Lyle/MFLY|Severnmouth Bank/SVMH",
    ),
    "IE": _Names(
        "Ardnavoe|Ballyquill|Carrigmoy|Derrylome|Glenfarrow|Inishvale|Kilbrannock|Lisnavarra|Moyglassan|Rathmellow|"
        "Slieveroan|Tullyvarden|Cloonmarra|Dunavarne|Knockferrin|Portavaig",
        "Supplies|Wholesale|Trading|Distribution|Merchants|Products|Provisions",
        "Ltd|Limited",
        "Unit {}, Riverside Park|{} Dock Road|{} Abbey Street|Unit {}, Northpoint Estate",
        "Cork T12 X7K2|Galway H91 F4P8|Limerick V94 C2R6|Waterford X91 D3T5|Sligo F91 N8W4",
        "Corribmore Bank/CRBM|Tara Quay Bank/TRQY|Suirhaven Bank/SRHV",
    ),
    "DE": _Names(
        "Ahrenwald|Brückenfeld|Dornhagener|Eschenrieder|Falkenrath|Grünwalder|Hollerbach|Isenbrück|Kranichfelder|"
        "Lindenroth|Mühlenkamper|Nordhäuser & Veit|Ottersbach|Quellmann|Rautenhorst|Steinröder|Tannhöfer|Weidenbrook",
        "Großhandel|Handel|Vertrieb|Bedarf|Handelshaus|Kontor|Werke",
        "GmbH|AG|KG|GmbH & Co. KG",
        "Industriestraße {}|Am Güterbahnhof {}|Hafenweg {}|Lindenallee {}|Gewerbering {}",
        "34123 Kassel|04179 Leipzig|28197 Bremen|86167 Augsburg|44147 Dortmund|79108 Freiburg|99086 Erfurt",
        "Bankhaus Erlenbruch/ERLB|Weserthal Bank/WSTH|Handelsbank Lahnau/HBLU|Albrand Kreditbank/ALKR",
    ),
    "FR": _Names(
        "Aubrevin|Bellecombe-Arnaud|Charmolle|Duvernelle|Estravel|Fontmarin|Gavrelle|Hautrive|Jouvencel|Lavandrin|"
        "Montclairac|Noirvaux|Orsenne|Pradelune|Quervain|Roquelande|Sauvelier|Trévanne|Valmorin",
        "Distribution|Négoce|Fournitures|Industries|Comptoir|Diffusion|Équipements",
        "SARL|SAS|SA",
        "{} rue des Tanneurs|{} avenue de la Gare|{} quai du Commerce|{} chemin des Vignes|{} boulevard Pasteur",
        "69007 Lyon|44200 Nantes|21000 Dijon|59000 Lille|31200 Toulouse|67100 Strasbourg|35000 Rennes",
        "Banque Valdorne/VLDN|Crédit des Trois Rives/CDTV|Banque Armorel/ARML|Comptoir Séverac/CSVC",
    ),
}


def draw_firms(rng: Random, country: Country, count: int, *, one_town: bool = False) -> list[Firm]:
    """Up to 16 firms of one country, no two of whose names start alike."""
    names = _NAMES[country]
    towns = _pick(rng, names.towns) if one_town else names.towns
    firms = []
    for house in rng.sample(names.houses.split("|"), count):
        name = f"{house} {_pick(rng, names.trades)} {_pick(rng, names.forms)}"
        town, _, state = _pick(rng, towns).partition("/")
        street = _pick(rng, names.streets).format(rng.randint(2, 180))
        firms.append(Firm(name=name, street=street, town=town, state=state, tax_id=_tax_id(rng, country, name, state)))
    return firms


def draw_accounts(rng: Random, country: Country, count: int) -> list[BankAccount]:
    """Up to 3 accounts, each at a different bank."""
    return [_account(rng, country, *bank.split("/")) for bank in rng.sample(_NAMES[country].banks.split("|"), count)]


def _pick(rng: Random, options: str) -> str:
    return rng.choice(options.split("|"))


def _digits(rng: Random, length: int) -> str:
    return str(rng.randrange(10 ** (length - 1), 10**length))


def _tax_id(rng: Random, country: Country, name: str, state: str) -> str:
    match country:
        case "IN":
            holder = "F" if name.endswith("LLP") else "C"
            pan = f"AA{rng.choice(ascii_uppercase)}{holder}{name[0]}{_digits(rng, 4)}{rng.choice(ascii_uppercase)}"
            body = f"{GST_STATE_CODES[state]}{pan}1Z"
            return f"{body}{luhn.calc_check_digit(body, '0123456789' + ascii_uppercase)}"
        case "US":
            return f"{rng.choice((31, 34, 36, 45, 46, 47, 81, 82))}-{_digits(rng, 7)}"
        case "GB":
            body = _digits(rng, 7)
            return f"GB{body}{-_weighted_sum(body) % 97:02}"
        case "IE":
            body = _digits(rng, 7)
            return f"IE{body}{'WABCDEFGHIJKLMNOPQRSTUV'[_weighted_sum(body) % 23]}"
        case "DE":
            body = _digits(rng, 8)
            return f"DE{body}{mod_11_10.calc_check_digit(body)}"
        case "FR":
            body = _digits(rng, 8)
            siren = body + luhn.calc_check_digit(body)
            return f"FR{int(siren + '12') % 97:02}{siren}"


def _weighted_sum(seven_digits: str) -> int:
    return sum((8 - place) * int(digit) for place, digit in enumerate(seven_digits))


def _account(rng: Random, country: Country, bank: str, code: str) -> BankAccount:
    bic = f"{code}{country}{rng.choice('2345')}{rng.choice('BDKLMPX')}"
    if country == "IN":
        return BankAccount(bank=bank, bic=bic, number=_digits(rng, 14), branch=f"{code}00{_digits(rng, 5)}")
    if country == "US":
        routing = f"12{_digits(rng, 6)}"
        return BankAccount(bank=bank, bic=bic, number=_digits(rng, 10), branch=routing + rtn.calc_check_digit(routing))
    if country == "DE":
        domestic = f"9{_digits(rng, 17)}"  # No German bank code starts with 9.
    elif country == "FR":
        domestic = f"99{_digits(rng, 19)}"
        domestic += f"{97 - int(domestic + '00') % 97:02}"  # The RIB key.
    else:
        domestic = code + _digits(rng, 14)
    iban = f"{country}{mod_97_10.calc_check_digits(domestic + country)}{domestic}"
    return BankAccount(bank=bank, bic=bic, number=iban, branch="")
