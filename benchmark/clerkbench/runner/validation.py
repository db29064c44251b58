"""Checking what a user gave against the declared options, and saying where a mistake is."""

import json
from dataclasses import MISSING, Field, fields
from difflib import get_close_matches
from pathlib import PurePath
from typing import Annotated, Any, get_origin

import pydantic

from clerkbench.core.errors import InputError
from clerkbench.core.options import option_of
from clerkbench.providers.settings import ModelSettings, Price
from clerkbench.runner.user_yaml import as_number, with_types

KeyPath = tuple[str | int, ...]  # The keys and list positions that lead to a value.

_OTHER_SPELLINGS = {"tasks": "task", "difficulties": "difficulty", "param": "params", "prices": "price"}
_NUMERIC_PARAMS = ("temperature", "top_p", "top_k", "min_p", "seed", "max_tokens", "max_completion_tokens")
_RULES = pydantic.ConfigDict(str_strip_whitespace=True, allow_inf_nan=False, coerce_numbers_to_str=True)


def validate(given: object, declared: dict[str, Field[Any]], place: KeyPath = ()) -> dict[str, Any]:
    """The values that were given, by field name. None counts as not given. Each of `models` is such a dict too."""
    values = _by_field_name(given, declared, place)
    for name, field in declared.items():
        if name not in values and field.default is MISSING and field.default_factory is MISSING:
            raise _mistake(place, f"{name} is missing")
    return {name: _checked(declared[name], value, (*place, name)) for name, value in values.items()}


def _by_field_name(given: object, declared: dict[str, Field[Any]], place: KeyPath) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise _mistake(place, f"expected 'key: value' lines, with keys from {', '.join(declared)}")
    values = {}
    for key, value in given.items():
        name = str(key).strip().lower().replace("-", "_")
        name = _OTHER_SPELLINGS.get(name, name)
        if name not in declared:
            close = get_close_matches(name, declared, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"The keys here are {', '.join(declared)}."
            raise _mistake(place, f"unknown key {key!r}. {hint}")
        if name in values:
            raise _mistake(place, f"{name} is given twice")
        values[name] = value
    return {name: value for name, value in values.items() if value is not None}


def _checked(field: Field[Any], value: object, place: KeyPath) -> Any:
    if isinstance(value, PurePath):
        value = str(value)
    if get_origin(field.type) is list and isinstance(value, str | dict):
        value = [value]
    limits = option_of(field).limits
    match field.name:
        case "models":
            models = _converted(value, list[Any], limits, place)
            return [_model(model, (*place, number)) for number, model in enumerate(models)]
        case "price":
            return Price(**validate(value, _fields_of(Price), place))
        case "params":
            return _params(_converted(with_types(value), field.type, limits, place), place)
    return _converted(value, field.type, limits, place)


def _model(given: object, place: KeyPath) -> dict[str, Any]:
    return validate({"model": given} if isinstance(given, str) else given, _fields_of(ModelSettings), place)


def _params(params: dict[str, Any], place: KeyPath) -> dict[str, Any]:
    for name in params.keys() & _NUMERIC_PARAMS:
        params[name] = as_number(params[name])
        if type(params[name]) not in (int, float, type(None)):
            raise _mistake(place, f"{name} must be a number, such as 4000 or 0.5, not {params[name]!r}")
    try:
        json.dumps(params, allow_nan=False)
    except (TypeError, ValueError):
        raise _mistake(place, "they must be values that JSON can hold") from None
    return params


def _converted(value: object, wanted: Any, limits: dict[str, Any], place: KeyPath) -> Any:
    try:
        return pydantic.TypeAdapter(Annotated[wanted, pydantic.Field(**limits)], config=_RULES).validate_python(value)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].replace("Input should", "it should")
        if first["type"].startswith(("int", "float", "greater", "less")):  # Other values might be keys.
            problem += f", not {first['input']!r}"
        raise _mistake((*place, *first["loc"]), problem) from None


def _fields_of(section: type) -> dict[str, Field[Any]]:
    return {field.name: field for field in fields(section)}


def _mistake(place: KeyPath, problem: str) -> InputError:
    where = ", ".join(f"item {step + 1}" if isinstance(step, int) else step for step in place)
    sentence = problem if problem.endswith((".", "?")) else f"{problem}."
    return InputError(f"{where}: {sentence}" if where else sentence)
