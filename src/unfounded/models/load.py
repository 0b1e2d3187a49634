"""From what a user calls a model to a `Model`."""

from collections.abc import Awaitable, Callable
from dataclasses import fields, replace

from unfounded.errors import InputError
from unfounded.models.function import FunctionProvider
from unfounded.models.model import Model
from unfounded.models.options import ModelOptions
from unfounded.models.provider import Provider
from unfounded.plugins import Registry

ModelSpec = str | Callable[..., str | Awaitable[str]] | Model

PROVIDERS: Registry[Callable[[str, ModelOptions], Provider]] = Registry(
    "provider",
    {
        "local": "unfounded.models.local:LocalProvider",
        "openai": "unfounded.models.openai:OpenAIProvider",
        "anthropic": "unfounded.models.anthropic:AnthropicProvider",
        "gemini": "unfounded.models.chat_completions:GeminiProvider",
        "ollama": "unfounded.models.ollama:OllamaProvider",
    },
)

_DEFAULTS = ModelOptions()
_FORMS = "local:HUB_ID_OR_FOLDER, openai:NAME, anthropic:NAME, gemini:NAME, ollama:NAME or openai:NAME@URL"


def load_model(spec: ModelSpec, options: ModelOptions = _DEFAULTS) -> Model:
    """Wrap a model's name or a function. Nothing is loaded, and no key is needed, until the first call.

    A `Model` keeps its own options, except for those that `options` sets.
    """
    if isinstance(spec, Model):
        values = {field.name: getattr(options, field.name) for field in fields(options)}
        changes = {name: value for name, value in values.items() if value != getattr(_DEFAULTS, name)}
        merged = replace(spec.options, **changes)
        return spec if merged == spec.options else Model(spec.provider, merged)
    if isinstance(spec, str):
        return Model(_provider(spec.strip(), options), options)
    if callable(spec):
        return Model(FunctionProvider(spec), options)
    raise InputError(f"A model is a name or a function, not {type(spec).__name__}. Names look like {_FORMS}.")


def _provider(spec: str, options: ModelOptions) -> Provider:
    prefix, _, rest = spec.partition(":")
    if not rest.strip() or rest.startswith("//") or prefix not in PROVIDERS.names():
        # What follows an @ or is a URL may hold a password.
        shown = "A URL alone" if rest.startswith("//") and "@" not in prefix else repr(spec.partition("@")[0])
        raise InputError(f"{shown} is not a model's name. Write {_FORMS}.")
    return PROVIDERS.load(prefix)(rest.strip(), options)
