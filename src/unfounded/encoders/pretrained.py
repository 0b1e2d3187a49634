"""Loading a checkpoint with transformers, as data only."""

from typing import Any

from unfounded.errors import ModelError, import_extra
from unfounded.hub import Checkpoint


def best_device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def load_part(kind: str, checkpoint: Checkpoint, **options: Any) -> Any:
    """A configuration, a tokenizer or a model, by the name of its class in transformers."""
    import_extra("torch", extra="torch", purpose=checkpoint.name)
    transformers = import_extra("transformers", extra="torch", purpose=checkpoint.name)
    transformers.utils.logging.disable_progress_bar()
    try:
        load = getattr(transformers, kind).from_pretrained
        return load(checkpoint.folder, trust_remote_code=False, local_files_only=True, **options)
    except Exception as error:  # it raises many kinds
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"transformers cannot load {checkpoint.name}: {cause} A model's own "
            "code is never run. Update transformers, or choose another checkpoint."
        ) from error


def load_weights(kind: str, checkpoint: Checkpoint, device: str, **options: Any) -> Any:
    """A model that is ready to run."""
    model, report = load_part(kind, checkpoint, use_safetensors=True, output_loading_info=True, **options)
    if report["missing_keys"]:  # they would be filled in at random
        raise ModelError(
            f"{checkpoint.name} lacks weights such as {min(report['missing_keys'])}. "
            "Choose a checkpoint trained for this task."
        )
    return model.to(device).eval()
