"""Generation with transformers: any architecture that it knows, and GPUs."""

from collections.abc import Sequence
from typing import Any

from unfounded import progress
from unfounded.encoders.pretrained import load_weights
from unfounded.errors import import_extra
from unfounded.hub import Checkpoint
from unfounded.models.batching import Job, Odds
from unfounded.models.prompting import Prompter

_TOKENS_A_BATCH = {"cpu": 4096, "mps": 8192, "cuda": 32_768}


class TorchEngine:
    workers = 1
    batch_size = 64

    def __init__(self, checkpoint: Checkpoint, prompter: Prompter, *, device: str, dtype: str) -> None:
        transformers = import_extra("transformers", extra="torch", purpose=checkpoint.name)
        self.name = checkpoint.name
        self._prompter = prompter
        self._device = device
        self._padding = min(prompter.end_tokens, default=0)
        kind = "AutoModelForSeq2SeqLM" if prompter.is_seq2seq else "AutoModelForCausalLM"
        with progress.task(f"Loading {checkpoint.name}"):
            self._model = load_weights(kind, checkpoint, device, dtype=dtype)
        # The checkpoint's own penalties and top-k would be settings that no signature shows.
        start = self._model.generation_config.decoder_start_token_id
        self._model.generation_config = transformers.GenerationConfig(decoder_start_token_id=start)

    def fits(self, batch: Sequence[Job]) -> bool:
        longest = max(len(job.tokens) for job in batch) + batch[0].decoding.max_tokens
        return len(batch) * longest <= _TOKENS_A_BATCH[self._device]

    def run(self, batch: Sequence[Job]) -> None:
        import torch

        decoding, is_seq2seq = batch[0].decoding, self._prompter.is_seq2seq
        width = max(len(job.tokens) for job in batch)
        tokens = torch.full((len(batch), width), self._padding)
        mask = torch.zeros_like(tokens)
        for row, job in enumerate(batch):
            place = slice(len(job.tokens)) if is_seq2seq else slice(width - len(job.tokens), width)
            tokens[row, place] = torch.tensor(job.tokens)
            mask[row, place] = 1
        start = 1 if is_seq2seq else width

        logits: list[Any] = []

        def choose(sequences: Any, scores: Any) -> Any:
            if decoding.logprobs is not None:
                logits[:] = scores.float().cpu().numpy().copy()
            return _sampled(scores, batch) if decoding.temperature else scores

        def have_ended(sequences: Any, scores: Any, **_: Any) -> Any:
            is_full = sequences.shape[1] - start >= decoding.max_tokens
            for row, (job, sequence, last) in enumerate(zip(batch, sequences, sequences[:, -1].tolist(), strict=True)):
                if decoding.logprobs is not None and not job.outcome.done():
                    job.odds.append(Odds.of(last, logits[row], decoding.logprobs))
                if not job.outcome.done() and (is_full or last in self._prompter.end_tokens):
                    job.finish(sequence[start:].tolist())
            return torch.tensor([job.outcome.done() for job in batch], device=sequences.device)

        with torch.inference_mode():
            sequences = self._model.generate(
                input_ids=tokens.to(self._device),
                attention_mask=mask.to(self._device),
                max_new_tokens=decoding.max_tokens,
                pad_token_id=self._padding,
                eos_token_id=sorted(self._prompter.end_tokens) or None,
                stopping_criteria=[have_ended],
                logits_processor=[choose],
            )
        for job, sequence in zip(batch, sequences, strict=True):
            job.finish(sequence[start:].tolist())


def _sampled(scores: Any, batch: Sequence[Job]) -> Any:
    """Scores whose best in each row is a token drawn from that row's own `chance`."""
    import torch

    decoding = batch[0].decoding
    falling, tokens = (scores.float() / decoding.temperature).softmax(-1).sort(descending=True, stable=True)
    totals = falling.cumsum(-1)
    kept = totals.masked_fill(totals - falling >= decoding.top_p, 0).amax(-1, keepdim=True)
    draws = torch.tensor([[job.chance.random()] for job in batch], device=scores.device)
    chosen = tokens.gather(-1, (totals < draws * kept).sum(-1, keepdim=True))
    return torch.zeros_like(scores).scatter(-1, chosen, 1)
