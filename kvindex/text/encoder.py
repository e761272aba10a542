"""Sentence embeddings on ONNX Runtime. This is the "embeddings" extra."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import numpy as np

from kvindex.base.arrays import Array
from kvindex.base.errors import InputError
from kvindex.base.progress import Progress, no_progress
from kvindex.base.storage import Stored

_MAX_TOKENS = 256
_NETWORK_FILES = ("onnx/model.onnx", "model.onnx")


@dataclass(frozen=True, eq=False)
class Encoder(Stored):
    """A model holds the network's own bytes, so that indexing downloads nothing and never meets another version."""

    name: str
    network: Array
    tokenizer: Array

    @classmethod
    def load(cls, name: str) -> Self:
        """From a folder, or by its name on the Hugging Face hub."""
        _require_extra(name)
        folder = Path(name) if Path(name).is_dir() else _download(name)
        network = next((folder / each for each in _NETWORK_FILES if (folder / each).is_file()), None)
        if network is None or not (folder / "tokenizer.json").is_file():
            cause = f"it needs tokenizer.json and {' or '.join(_NETWORK_FILES)}"
            raise InputError(name, cause, "Give a sentence embedding model that was exported to ONNX.")
        encoder = cls(name, np.fromfile(network, np.uint8), np.fromfile(folder / "tokenizer.json", np.uint8))
        try:
            encoder.encode(["A trial."])
        except Exception as error:  # ONNX Runtime's errors have no common base.
            raise InputError(name, f"it cannot embed a sentence ({error})", "Give another model.") from None
        return encoder

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.network.data).hexdigest()

    def encode(self, texts: Sequence[str], together: int = 1, progress: Progress = no_progress) -> Array:
        """Unit vectors: the mean over each text's first tokens. Up to `together` texts of one length share a run."""
        session, tokenizer = self._runtime
        ids = [each.ids for each in tokenizer.encode_batch([text.encode(errors="replace").decode() for text in texts])]
        order, parts, done = sorted(range(len(ids)), key=lambda text: len(ids[text])), [], 0
        for _, group in groupby(enumerate(order), lambda each: (len(ids[each[1]]), each[0] // together)):
            tokens = np.array([ids[text] for _, text in group], np.int64)
            inputs = {"input_ids": tokens, "attention_mask": tokens * 0 + 1, "token_type_ids": tokens * 0}
            parts.append(session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})[0].mean(1))
            progress("Embedding", done := done + len(tokens), len(ids))
        vectors = np.concatenate(parts)[np.argsort(order)]
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_runtime"}

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        _require_extra(self.name)
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import tokenizers

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # --jobs decides how many cores are used.
        tokenizer = tokenizers.Tokenizer.from_str(self.tokenizer.tobytes().decode())
        tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(_MAX_TOKENS)
        return onnxruntime.InferenceSession(self.network.tobytes(), options), tokenizer.compile()


def _require_extra(place: str) -> None:
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        raise InputError(place, "sentence embeddings need ONNX Runtime", 'Install kvindex with the "embeddings" extra.')


def _download(name: str) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(name, _NETWORK_FILES[0])
        return Path(hf_hub_download(name, "tokenizer.json")).parent
    except (OSError, ValueError) as error:
        cause = f"it is no folder, and the Hugging Face hub did not give it ({str(error).splitlines()[0]})"
        raise InputError(name, cause, f"Give a model that has {_NETWORK_FILES[0]}.") from None
