"""Configs and flags as people type them."""

from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clerkbench
from clerkbench import InputError
from clerkbench.core.paths import shipped
from clerkbench.runner.config import read_config, resolve_options
from clerkbench.runner.user_yaml import read_params

CONFIG = """\
limit: 12
params: {max_tokens: 400}
api_base: http://127.0.0.1:8000/v1
models:
  - baseline/naive
  - model: direct/small
    name: Small
    label: 1.10
    params:
      top_p: 1e-1
      stop: ["5", END]
      chat_template_kwargs: {enable_thinking: no}
    price: {input: 0.5, output: 2}
"""


def from_config(path, **flags):
    return resolve_options({"config": path, **flags})


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "run.yaml").write_bytes(text.encode(encoding))
        return path

    return save


def test_values_mean_what_they_look_like(saved):
    model = from_config(saved(CONFIG)).models[1]
    assert (model.label, model.api_base, model.price.input) == ("1.10", "http://127.0.0.1:8000/v1", 0.5)
    assert model.params == {
        "max_tokens": 400,
        "top_p": 0.1,
        "stop": ["5", "END"],
        "chat_template_kwargs": {"enable_thinking": False},
    }


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CONFIG, "utf-8-sig"),
        (CONFIG, "utf-16"),
        (CONFIG.replace("400", '"400"'), "utf-8"),
        (CONFIG.replace("\n", "  \r\n"), "utf-8"),
        (CONFIG.replace("api_base", "api-base").replace("limit: 12", 'Limit: "12"'), "utf-8"),
        (f"---\n# Notes\n{CONFIG}task:\n", "utf-8"),
    ],
)
def test_other_ways_to_save_it_mean_the_same(saved, text, encoding):
    assert from_config(saved(text, encoding)) == from_config(saved(CONFIG))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONFIG.replace("limit", "limt"), "unknown key 'limt'. Did you mean limit"),
        (CONFIG.replace("    name", "    temperature"), "models, item 2: unknown key 'temperature'"),
        (CONFIG + "limit: 5\n", "line 14: 'limit' is given twice"),
        (CONFIG.replace("  - baseline", "\t- baseline"), "line 5.*not tabs"),
        (CONFIG.replace("0.5", '"$0.50"'), r"price, input: .*not '\$0.50'"),
        (CONFIG.replace("1e-1", "0,1"), "top_p must be a number"),
        (CONFIG.replace("12", "0"), "limit: .* 1"),
        (CONFIG.replace("    name: Small", "    api_key: sk-secret"), "Did you mean api_key_env"),
        ("models: []", "at least 1"),
        ("models: [{name: Small}]", "models, item 1: model is missing"),
        ("yes: true", "unknown key 'yes'"),
        ("", "is empty"),
        ("- gpt-4o-mini", "expected 'key: value' lines"),
        (CONFIG.replace("limit: ", "limit:\xa0"), "no-break space"),
        (f"```yaml\n{CONFIG}```", "Remove the ``` lines"),
        ("params: &a {a: *a}", "nested too deeply"),
        ("limit: " + "[" * 5000, "nested too deeply"),
    ],
    ids=count(),
)
def test_a_mistake_is_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_config(saved(text))


@given(st.text(alphabet="modelsparamit:-[]{}&*!?<|\"' \n01.", max_size=40))
def test_no_text_gives_a_traceback(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "any.yaml").write_text(f"params: {text}")
    try:
        assert isinstance(read_config(path).get("params", {}), dict)
    except InputError as error:
        assert str(path) in str(error)


def test_flags_win(saved):
    run = from_config(saved(CONFIG), limit=3, label="new", params={"top_p": 1}, task=None)
    assert (run.limit, run.models[1].label, run.models[1].params["top_p"]) == (3, "new", 1)
    (only,) = from_config(saved(CONFIG), models=["direct/other"]).models
    assert (only.model, only.name, only.params) == ("direct/other", None, {"max_tokens": 400})


def test_paths_in_a_config_start_from_its_folder(saved, tmp_path):
    assert from_config(saved("dataset: mine")).dataset == str(tmp_path / "mine")


def test_params_on_the_command_line():
    flags = ["a=400", "b = .5", "c=False", "d=none", 'e={"x": [1e-3, "2"]}', 'f="7"', "g=x=y", "h=1e999"]
    assert list(read_params(flags).values()) == [400, 0.5, False, "none", {"x": [0.001, "2"]}, "7", "x=y", "1e999"]


@pytest.mark.parametrize("name", [path.stem for path in shipped("configs").glob("*.yaml")])
def test_each_shipped_config_runs_dry_and_every_hosted_model_has_a_price(name, tmp_path):
    estimates = clerkbench.run(config=name, limit=2, out=tmp_path, dry_run=True)
    assert len(estimates) == len(from_config(name).models)
    assert estimates.cost_usd_high.notna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": "invoice_extration"}, "Did you mean invoice_extraction"),
        ({"models": "gpt-4o-mnii"}, "Unknown model 'gpt-4o-mnii'. Did you mean gpt-4o-mini"),
        ({"models": "Qwen/Qwen2.5-72B-Instruct"}, "Did you mean .*/Qwen/Qwen2.5-72B-Instruct"),
        ({"models": "baseline/naiv"}, "Did you mean baseline/naive"),
        ({"models": "hosted_vllm/x", "api_base": None}, "needs its server's address"),
        ({"models": ["direct/a", {"model": "direct/a", "name": "A"}]}, "listed twice"),
        ({"models": "openai/a", "api_base": "http://127.0.0.1/v1?key=k"}, "as direct/NAME"),
        ({"api_base": "localhost:8000"}, "not a URL"),
        ({"params": {"stream": True}}, "stream cannot be set"),
        ({"params": {"extra_headers": {"a": "b\nc: d"}}}, "line break"),
        ({"shard": "4/3", "label": "a"}, "I at most N"),
        ({"redo": "grader_error"}, "Unknown outcome"),
        ({"timeout": float("nan")}, "timeout"),
        ({"config": "nope"}, "shipped ones are: agent, baselines, lite"),
    ],
)
def test_bad_input_is_refused_before_any_call(bench, options, message):
    with pytest.raises(InputError, match=message):
        bench.run(**options)
    assert not bench.requests
    assert not bench.out.exists()


def test_an_unwritable_folder_is_found_before_any_call(bench):
    bench.out.write_text("A file.")
    with pytest.raises(InputError, match="Cannot write to"):
        bench.run()
    assert not bench.requests
