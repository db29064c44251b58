"""Reading a config file, and laying flags over it."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from clerkbench.core.errors import InputError
from clerkbench.core.options import option_of
from clerkbench.core.paths import expand_home, shipped
from clerkbench.episodes.baselines import BASELINES
from clerkbench.providers.settings import ModelSettings, SharedSettings
from clerkbench.runner.options import RUN_OPTIONS, RunOptions
from clerkbench.runner.user_yaml import read_yaml
from clerkbench.runner.validation import validate

MAX_CONFIG_BYTES = 1_000_000

_CONFIG_KEYS = {name: field for name, field in RUN_OPTIONS.items() if option_of(field).in_config}


def resolve_options(given: Mapping[str, Any]) -> RunOptions:
    """Flags or keywords over their config file over the defaults. Each model then carries all that applies to it."""
    flags = validate(dict(given), RUN_OPTIONS)
    config = read_config(flags["config"]) if "config" in flags else {}
    options = config | flags
    if "models" not in options and (options.get("api_base") or options.get("params")):
        raise InputError("An endpoint or parameters were given, but no model. Name one with --model.")
    models = options.get("models") or [{"model": name} for name in BASELINES]
    options["models"] = [_layered(_shared(config), model, _shared(flags)) for model in models]
    return RunOptions(**options)


def _shared(options: dict[str, Any]) -> dict[str, Any]:
    return {field.name: options[field.name] for field in fields(SharedSettings) if field.name in options}


def _layered(*layers: dict[str, Any]) -> ModelSettings:
    """A later layer wins. Parameters are merged one by one."""
    settings: dict[str, Any] = {}
    for layer in layers:
        params = settings.get("params", {}) | layer.get("params", {})
        settings |= layer | {"params": params}
    return ModelSettings(**settings)


def read_config(name: str | Path) -> dict[str, Any]:
    """The options that the file sets."""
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
    try:
        config = validate(document, _CONFIG_KEYS)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for key, value in config.items():
        if option_of(RUN_OPTIONS[key]).is_path and "://" not in value:
            config[key] = str(path.parent / expand_home(value))
    return config


def _find(name: str | Path) -> Path:
    path = expand_home(name)
    shipped_configs = {file.stem: file for file in sorted(shipped("configs").glob("*.yaml"))}
    if path.exists() and not path.is_dir():
        return path
    if (bare := str(name).removesuffix(".yaml")) in shipped_configs:
        return shipped_configs[bare]
    raise InputError(f"There is no config file {name}. The shipped ones are: {', '.join(shipped_configs)}.")
