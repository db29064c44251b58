"""What a run is asked to do: a config file, with flags laid over it."""

import json
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from clerkbench.core.errors import InputError
from clerkbench.core.paths import expand_home, shipped
from clerkbench.episodes.baselines import BASELINES
from clerkbench.runner.typed_text import as_number, read_yaml, with_types

MAX_CONFIG_BYTES = 1_000_000

_PLURALS = {"tasks": "task", "difficulties": "difficulty", "param": "params", "prices": "price"}
_NUMERIC_PARAMS = ("temperature", "top_p", "top_k", "min_p", "seed", "max_tokens", "max_completion_tokens")


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


def _checked_params(value: object) -> object:
    params = with_types(value)
    if isinstance(params, dict):
        for name in params.keys() & _NUMERIC_PARAMS:
            params[name] = as_number(params[name])
            if type(params[name]) not in (int, float, type(None)):
                raise ValueError(f"{name} must be a number, such as 4000 or 0.5, not {params[name]!r}")
        try:
            json.dumps(params, allow_nan=False)
        except (TypeError, ValueError):
            raise ValueError("they must be values that JSON can hold") from None
    return params


Text = Annotated[str, Field(min_length=1, max_length=2000)]
Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0)]
Dollars = Annotated[float, Field(ge=0)]
Names = Annotated[list[str], BeforeValidator(_listed)]
Params = Annotated[dict[str, Any], BeforeValidator(_checked_params)]


class _Section(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if isinstance(given, str) and "model" in cls.model_fields:
            return {"model": given}
        if not isinstance(given, dict):
            raise ValueError(f"expected 'key: value' lines, with keys from {', '.join(cls.model_fields)}")
        fields = {}
        for key, value in given.items():
            name = str(key).strip().lower().replace("-", "_")
            name = _PLURALS.get(name, name)
            if name not in cls.model_fields:
                close = get_close_matches(name, cls.model_fields, n=1)
                hint = f"Did you mean {close[0]}?" if close else f"The keys here are {', '.join(cls.model_fields)}."
                raise ValueError(f"unknown key {key!r}. {hint}")
            if name in fields:
                raise ValueError(f"{name} is given twice")
            fields[name] = value
        return {name: value for name, value in fields.items() if value is not None}


class Price(_Section):
    """US dollars per million tokens."""

    input: Dollars
    output: Dollars
    cached_input: Dollars | None = None
    cache_write: Dollars | None = None


class _PerModel(_Section):
    """Set for one model, or at the top of a config for all that don't set it."""

    params: Params = {}
    api_base: Text | None = None
    api_key_env: Text | None = None
    label: Text | None = None
    concurrency: Count | None = None
    rpm: Positive | None = None
    tpm: Positive | None = None


class ModelConfig(_PerModel):
    model: Text
    name: Text | None = None
    price: Price | None = None


class RunConfig(_PerModel):
    models: Annotated[list[ModelConfig], BeforeValidator(_listed), Field(min_length=1)] = [
        ModelConfig(model=name) for name in BASELINES
    ]
    task: Names = []
    difficulty: Names = []
    split: str = "test"
    limit: Count | None = None
    repeats: Annotated[int, Field(ge=1, le=1000)] = 1
    dataset: Text | None = None
    prompts: Text | None = None
    max_cost: Dollars | None = None
    timeout: Positive = 1800
    out: Text = "results"
    shard: Text | None = None
    redo: Names = []


def settle(config: str | Path | None, flags: Mapping[str, Any]) -> RunConfig:
    """Flags that are None were not given. In the result, each model carries all that applies to it."""
    base = read_config(config) if config is not None else RunConfig()
    given = _validated(RunConfig, {k: str(v) if isinstance(v, Path) else v for k, v in flags.items()}, "")
    run = base.model_copy(update=_set_fields(given, RunConfig))
    if "models" not in run.model_fields_set and (run.api_base or run.params):
        raise InputError("An endpoint or parameters were given, but no model. Name one with --model.")
    models = []
    for model in run.models:
        layers = _set_fields(base, _PerModel) | _set_fields(model, _PerModel) | _set_fields(given, _PerModel)
        models.append(model.model_copy(update=layers | {"params": base.params | model.params | given.params}))
    return run.model_copy(update={"models": models})


def read_config(name: str | Path) -> RunConfig:
    path = _find(name)
    try:
        with path.open("rb") as file:
            source = file.read(MAX_CONFIG_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(source) > MAX_CONFIG_BYTES:
        raise InputError(f"{path} is over {MAX_CONFIG_BYTES:,} bytes, too large for a config.")
    if (document := read_yaml(source, str(path))) is None:
        raise InputError(f"{path} is empty.")
    config = _validated(RunConfig, document, f"{path}: ")
    for field in config.model_fields_set & {"dataset", "prompts", "out"}:
        if "://" not in (place := getattr(config, field)):
            setattr(config, field, str(path.parent / expand_home(place)))
    return config


def _find(name: str | Path) -> Path:
    path = expand_home(name)
    shipped_configs = {file.stem: file for file in sorted(shipped("configs").glob("*.yaml"))}
    if path.exists() and not path.is_dir():
        return path
    if (bare := str(name).removesuffix(".yaml")) in shipped_configs:
        return shipped_configs[bare]
    raise InputError(f"There is no config file {name}. The shipped ones are: {', '.join(shipped_configs)}.")


def _set_fields(section: _PerModel, of: type[_PerModel]) -> dict[str, Any]:
    return {name: getattr(section, name) for name in section.model_fields_set if name in of.model_fields}


SectionT = TypeVar("SectionT", bound=_Section)


def _validated(kind: type[SectionT], given: object, source: str) -> SectionT:
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        place = ", ".join(f"item {step + 1}" if isinstance(step, int) else step for step in first["loc"])
        problem = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        if first["type"].startswith(("int", "float", "greater", "less")):
            problem += f", not {first['input']!r}"
        ending = "" if problem.endswith((".", "?")) else "."
        raise InputError(f"{source}{place}{': ' if place else ''}{problem}{ending}") from None
