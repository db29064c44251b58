"""A run's options. Each field is a flag of `clerkbench run`, a keyword of `clerkbench.run` and a key of a config."""

from dataclasses import dataclass, fields

from clerkbench.core.options import TEXT_LIMITS, option
from clerkbench.providers.settings import ModelSettings, SharedSettings


@dataclass(frozen=True, kw_only=True)
class RunOptions(SharedSettings):
    models: list[ModelSettings] = option(
        [], "NAME", "A litellm name, direct/NAME or baseline/oracle|naive|blind.", flags=("--model",), min_length=1
    )
    config: str | None = option(None, "FILE", "A YAML file, or a shipped config's name.", in_config=False)
    task: list[str] = option([], "TASK", "Only this task.")
    difficulty: list[str] = option([], "LEVEL", "easy, medium or hard.")
    split: str = option("test", "SPLIT", "{default} (the default), dev or train.")
    limit: int | None = option(None, "N", "N episodes in all, spread evenly.", ge=1)
    repeats: int = option(1, "K", "Tries per episode. Default: {default}.", ge=1, le=1000)
    track: str | None = option(None, "TRACK", "The track to take the episodes from. Default: text.", **TEXT_LIMITS)
    twins: bool = option(
        False, None, "On the scan track, also run each episode's text twin, to see what reading costs."
    )
    dataset: str | None = option(
        None, "SOURCE", "A folder or hf://org/name@revision. Default: the track's release.", is_path=True, **TEXT_LIMITS
    )
    prompts: str | None = option(None, "DIR", "Your own templates.", is_path=True, **TEXT_LIMITS)
    max_cost: float | None = option(None, "USD", "A cap on what this run spends.", ge=0)
    shard: str | None = option(None, "I/N", "Make only this part of the calls.", **TEXT_LIMITS)
    timeout: float = option(1800, "S", "The deadline for one call, in seconds. Default: {default}.", gt=0)
    redo: list[str] = option([], "OUTCOME", "Call again where the outcome was this, such as truncated.")
    rank_by: str | None = option(None, "METRIC", "score or pass_rate. Default: score, but pass_rate for imported data.")
    until_decided: bool = option(False, None, "Run growing random stages, and drop each model that is shown worse.")
    margin: float | None = option(
        None, "D", "With --until-decided: a model within D of the best is good enough. Default: 0.", ge=0, lt=1
    )
    batch: bool = option(False, None, "Use the provider's batch API: half the price, within 24 hours.")
    dry_run: bool = option(False, None, "Print calls, tokens and cost, and call nothing.", in_config=False)
    yes: bool = option(False, None, "Don't ask before spending.", flags=("--yes", "-y"), in_config=False)
    out: str = option(
        "results", "DIR", "The folder of the journal and the boards. Default: {default}.", is_path=True, **TEXT_LIMITS
    )


# In the order of the help: the models, their settings, then the rest.
RUN_OPTIONS = {
    field.name: field for field in sorted(fields(RunOptions), key=lambda field: field.name not in ("models", "config"))
}
