"""Chat models: every provider behind one wrapper."""

from unfounded.models.chat import Message, Reply, Sampling, Token, Usage, estimate_tokens
from unfounded.models.limits import CallLimit
from unfounded.models.load import ModelSpec, load_model
from unfounded.models.manner import Manner
from unfounded.models.model import Model
from unfounded.models.options import ModelOptions
from unfounded.models.store import CallStore

__all__ = [
    "CallLimit",
    "CallStore",
    "Manner",
    "Message",
    "Model",
    "ModelOptions",
    "ModelSpec",
    "Reply",
    "Sampling",
    "Token",
    "Usage",
    "estimate_tokens",
    "load_model",
]
