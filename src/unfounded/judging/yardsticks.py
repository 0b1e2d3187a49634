"""BLEU, ROUGE, BERTScore and perplexity, to measure the detectors against. They see likeness, not truth."""

import asyncio
import math
from abc import abstractmethod
from collections.abc import Sequence
from importlib.metadata import version
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np

from unfounded import progress
from unfounded.encoders.embeddings import load_embedder
from unfounded.encoders.runtime import Floats, in_worker, thread_count
from unfounded.errors import InputError, import_extra
from unfounded.judging.detector import Detector, DetectorOptions, refuse_judge
from unfounded.judging.source.index import SourceIndex
from unfounded.judging.steps import results
from unfounded.judging.steps.scores import rounded
from unfounded.judging.steps.statement import Statement
from unfounded.languages.rules.text import Piece
from unfounded.models.reasoning import answer_start
from unfounded.records import CheckResult, Failure, Label, Row, Span

MOST_CHARACTERS = 20_000  # ROUGE-L's time and memory grow with the product of the two lengths


class Yardstick(Detector):
    """Measures a response as a whole, so it is one claim. `risk` is one minus the likeness, and is no probability."""

    name: ClassVar[str]
    default_threshold: ClassVar[float]
    source_characters: ClassVar[int] = MOST_CHARACTERS
    takes_checkpoint: ClassVar[bool] = False

    def __init__(self, options: DetectorOptions) -> None:
        refuse_judge(options, self.name)
        if options.checkpoint and not self.takes_checkpoint:
            raise InputError(f"The {self.name} method uses no model. Leave out --checkpoint.")
        self._language = options.language
        self._tools = self._load(options.checkpoint)
        self.threshold = self.default_threshold if options.threshold is None else options.threshold
        self.concurrency = thread_count()
        progress.note(f"{self.name} only measures likeness: it passes a copied text with one wrong word.")

    @property
    def signature(self) -> dict[str, Any]:
        return {"method": self.name, "yardstick": True, "language": self._language.code, **self._tools}

    async def check(self, row: Row) -> CheckResult:
        if empty := results.empty(row):
            return empty
        answer = Piece.trimmed(row.response, answer_start(row.response), len(row.response))
        if len(answer.text) > MOST_CHARACTERS:
            message = f"{self.name} measures responses of up to {MOST_CHARACTERS:,} characters. Use --method nli."
            return CheckResult.failed(row.id, Failure(kind="too_long", message=message))
        source = "\n\n".join(row.passages)
        is_cut = len(source) > self.source_characters
        if is_cut:
            source = await asyncio.to_thread(self._best_matching, row.passages, answer.text)
        has_source = any(map(str.isalnum, source))
        likeness, figures = await in_worker(self._measure, answer.text, source) if has_source else (0.0, {})

        risk = rounded(min(max(1 - likeness, 0.0), 1.0))
        is_flagged = risk >= self.threshold
        shown = "".join(f"{name} {value:.3g}; " for name, value in figures.items())
        reason = f"{shown}a measure of likeness, not a detector."
        label: Label = "unsupported" if is_flagged else "supported"
        claim = results.claim_of(Statement(*answer), label, rounded(1 - risk), reason=reason)
        spans = [Span(start=answer.start, end=answer.end, kind="other", text=answer.text)] if is_flagged else []
        listed = {name: rounded(value) for name, value in figures.items()}
        return results.judged(row, [claim], spans, risk, {"yardstick": True, "source_cut": is_cut, **listed})

    @abstractmethod
    def _load(self, checkpoint: str | None) -> dict[str, str]:
        """Get ready, and name what the figures depend on."""

    @abstractmethod
    def _measure(self, response: str, source: str) -> tuple[float, dict[str, float]]:
        """Blocks. A likeness from 0 to 1, and the figures under their usual names."""

    def _best_matching(self, passages: Sequence[str], answer: str) -> str:
        selection = SourceIndex(passages, self._language).select(answer, self.source_characters)
        return selection.premise[: self.source_characters]

    def _terms(self, text: str) -> list[str]:
        """The libraries' own tokenizers know no Korean, for one."""
        return [self._language.text.term(word.text) for word in self._language.text.words(text)]


class Bleu(Yardstick):
    """Papineni et al., 2002. Without the brevity penalty, since a response is rightly shorter than its source."""

    name = "bleu"
    default_threshold = 0.5

    def _load(self, checkpoint: str | None) -> dict[str, str]:
        self._bleu = import_extra("sacrebleu", extra="yardsticks", purpose="--method bleu").BLEU
        return {"sacrebleu": version("sacrebleu")}

    def _measure(self, response: str, source: str) -> tuple[float, dict[str, float]]:
        said, known = (" ".join(self._terms(text)) for text in (response, source))
        usual = self._bleu(tokenize="none", effective_order=True).sentence_score(said, [known])
        unpenalised = self._bleu.compute_bleu(usual.counts, usual.totals, 1, 1, "exp", effective_order=True)
        return unpenalised.score / 100, {"bleu": unpenalised.score / 100}


class Rouge(Yardstick):
    """Lin, 2004. Precision, since a response need not cover its source. ROUGE-2 decides, where there are two words."""

    name = "rouge"
    default_threshold = 0.5

    def _load(self, checkpoint: str | None) -> dict[str, str]:
        library = import_extra("rouge_score.rouge_scorer", extra="yardsticks", purpose="--method rouge")
        tokenizer = SimpleNamespace(tokenize=self._terms)
        self._scorer = library.RougeScorer(["rouge1", "rouge2", "rougeL"], tokenizer=tokenizer)
        return {"rouge_score": version("rouge-score")}

    def _measure(self, response: str, source: str) -> tuple[float, dict[str, float]]:
        figures = {name: float(score.precision) for name, score in self._scorer.score(source, response).items()}
        return figures["rouge2" if len(self._terms(response)) > 1 else "rouge1"], figures


class BertScore(Yardstick):
    """Zhang et al., 2020. Precision: each token's cosine with the source's nearest token, averaged."""

    name = "bertscore"
    default_threshold = 0.3
    takes_checkpoint = True

    def _load(self, checkpoint: str | None) -> dict[str, str]:
        self._embedder = load_embedder(checkpoint or self._language.embedder_checkpoint)
        return {"checkpoint": self._embedder.checkpoint.name, "checkpoint_hash": self._embedder.checkpoint.fingerprint}

    def _measure(self, response: str, source: str) -> tuple[float, dict[str, float]]:
        cosines = self._tokens(response) @ self._tokens(source).T
        precision = float(cosines.max(axis=1).mean()) if cosines.size else 0.0
        return precision, {"bertscore": precision}

    def _tokens(self, text: str) -> Floats:
        return np.vstack([self._embedder.token_vectors(piece.text) for piece in self._language.text.sentences(text)])


class Perplexity(Yardstick):
    """Of the response, read after its source by a small language model. The likeness is its inverse."""

    name = "perplexity"
    default_threshold = 0.8
    source_characters = 4_000
    takes_checkpoint = True

    def _load(self, checkpoint: str | None) -> dict[str, str]:
        from unfounded.models.likelihood import load_likelihood  # loads onnxruntime

        if not (name := checkpoint or self._language.perplexity_checkpoint):
            raise InputError(
                f"The perplexity method has no default model for {self._language.name}. Name a causal language model "
                "that knows it with --checkpoint."
            )
        self._model = load_likelihood(name)
        return {"checkpoint": self._model.checkpoint.name, "checkpoint_hash": self._model.checkpoint.fingerprint}

    def _measure(self, response: str, source: str) -> tuple[float, dict[str, float]]:
        perplexity = math.exp(-float(np.mean(self._model.logprobs(source, response))))
        return 1 / perplexity, {"perplexity": perplexity}
