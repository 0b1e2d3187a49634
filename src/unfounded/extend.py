"""All that another package needs to add a benchmark, a detector, a provider or a language.

| Subclass    | Entry point group      | Used as               |
|-------------|------------------------|-----------------------|
| `Benchmark` | `unfounded.benchmarks` | `bench --only NAME`   |
| `Detector`  | `unfounded.detectors`  | `check --method NAME` |
| `Provider`  | `unfounded.providers`  | `NAME:MODEL`          |
| `Language`  | `unfounded.languages`  | `--lang NAME`         |

Import these names from here: the modules that define them may move.
"""

from unfounded.benchmarks.base import Benchmark, Judged, Judgement, Measure, Request, Settings, Sizes, Skipped
from unfounded.benchmarks.context import Context
from unfounded.errors import InputError, ModelError
from unfounded.judging import Detector, DetectorOptions
from unfounded.languages import Language
from unfounded.languages.other import OtherLanguage
from unfounded.models import Message, ModelOptions, Reply, Sampling
from unfounded.models.provider import Provider, TransientError
from unfounded.models.provider import Request as ProviderRequest
from unfounded.records import CheckResult, Claim, Estimate, Evidence, Failure, Item, Row, Span
from unfounded.stats import mean, rate, ratio

__all__ = [  # noqa: RUF022 - in groups, by what they serve
    # A benchmark
    "Benchmark",
    "Context",
    "Estimate",
    "Item",
    "Judged",
    "Judgement",
    "Measure",
    "Request",
    "Settings",
    "Sizes",
    "Skipped",
    "mean",
    "rate",
    "ratio",
    # A detector
    "CheckResult",
    "Claim",
    "Detector",
    "DetectorOptions",
    "Evidence",
    "Row",
    "Span",
    # A provider
    "ModelError",
    "ModelOptions",
    "Provider",
    "ProviderRequest",
    "TransientError",
    # A language
    "Language",
    "OtherLanguage",
    # Several of them
    "Failure",
    "InputError",
    "Message",
    "Reply",
    "Sampling",
]
