"""The detection methods: a response and its source in, verdicts out."""

from unfounded.judging.detector import Detector, DetectorOptions
from unfounded.plugins import Registry

DETECTORS: Registry[type[Detector]] = Registry(
    "detector",
    {
        "nli": "unfounded.judging.verifier.local:NliDetector",
        "llm": "unfounded.judging.verifier.llm:LlmDetector",
        "qa": "unfounded.judging.qa.detector:QaDetector",
        "arcs": "unfounded.judging.arcs.detector:ArcsDetector",
        "bleu": "unfounded.judging.yardsticks:Bleu",
        "rouge": "unfounded.judging.yardsticks:Rouge",
        "bertscore": "unfounded.judging.yardsticks:BertScore",
        "perplexity": "unfounded.judging.yardsticks:Perplexity",
    },
)

__all__ = ["DETECTORS", "Detector", "DetectorOptions"]
