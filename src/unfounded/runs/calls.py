"""From the options for calls to chat models, to those of a model."""

from pathlib import Path

from unfounded.errors import InputError
from unfounded.models import CallLimit, CallStore, Manner, ModelOptions
from unfounded.models.manner import read_params
from unfounded.options import CallOptions, ItemOptions, JudgeOptions
from unfounded.paths import user_path
from unfounded.results.run import CALLS


def model_options(options: CallOptions, store: CallStore | None = None) -> ModelOptions:
    """With a call limit of its own, so the models of one run must share it."""
    return ModelOptions(
        concurrency=options.concurrency,
        rpm=options.rpm,
        timeout=options.timeout,
        store=store,
        call_limit=None if options.max_calls is None else CallLimit(options.max_calls),
        send_key=options.send_key,
        replay=() if options.replay is None else _recorded_calls(options.replay),
    )


def judge_manner(options: JudgeOptions) -> Manner:
    manner = Manner(options.judge_effort, options.judge_system, read_params(options.judge_param))
    return _for_chat_models(manner, "judge", options.has_chat_judge)


def writer_manner(options: ItemOptions) -> Manner:
    manner = Manner(options.writer_effort, options.writer_system, read_params(options.writer_param))
    return _for_chat_models(manner, "writer", any(writer != "local" for writer in options.writers))


def _for_chat_models(manner: Manner, role: str, is_chat_model: bool) -> Manner:
    if (given := list(manner.settings())) and not is_chat_model:
        flag = f"--{role}-{given[0].removesuffix('s')}"
        raise InputError(f"{flag} is for a chat model. Name one with --{role}, or leave {flag} out.")
    return manner


def _recorded_calls(earlier: str | Path) -> tuple[CallStore, ...]:
    """The call stores of a bench folder or of the `--out` of a command over rows, or the one store that is named."""
    path = user_path(earlier)
    beside = Path(f"{str(path).removesuffix('.run')}.resume", CALLS)
    places = [path] if path.suffix == Path(CALLS).suffix else [path / CALLS, *sorted(path.glob(f"*/{CALLS}")), beside]
    if not earlier or not (stores := tuple(CallStore(place) for place in places if place.is_file())):
        raise InputError(f"--replay finds no {CALLS} for {path}. Name the --out of a run that called a chat model.")
    return stores
