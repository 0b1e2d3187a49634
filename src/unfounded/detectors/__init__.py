"""The detection methods: a response and its source in, verdicts out."""

from unfounded.detectors.base import Detector, DetectorOptions
from unfounded.plugins import Registry

DETECTORS: Registry[type[Detector]] = Registry(
    "detector",
    {
        "nli": "unfounded.detectors.nli:NliDetector",
        "llm": "unfounded.detectors.llm:LlmDetector",
        "qa": "unfounded.detectors.qa:QaDetector",
        "arcs": "unfounded.detectors.arcs:ArcsDetector",
        "bleu": "unfounded.detectors.yardsticks:Bleu",
        "rouge": "unfounded.detectors.yardsticks:Rouge",
        "bertscore": "unfounded.detectors.yardsticks:BertScore",
        "perplexity": "unfounded.detectors.yardsticks:Perplexity",
    },
)

__all__ = ["DETECTORS", "Detector", "DetectorOptions"]
