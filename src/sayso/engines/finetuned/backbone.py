"""Load a pretrained encoder, and run it on texts of any length."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from tokenizers.processors import TemplateProcessing
from torch.nn.utils.rnn import pad_sequence

from sayso.embedding.download import why_download_failed
from sayso.embedding.transformer.tokenizer import WINDOW, WindowTokenizer
from sayso.errors import SaysoError
from sayso.numerics import Ints

_TOKENS_AT_ONCE = 1024


@dataclass(frozen=True)
class Backbone:
    model: Any
    tokenizer: WindowTokenizer

    def states(self, texts: Sequence[Ints]) -> list[torch.Tensor]:
        """A vector for each token of each text."""
        windows = [torch.from_numpy(window) for ids in texts for window in self.tokenizer.windows(ids)]
        ids = pad_sequence(windows, batch_first=True, padding_value=self.model.config.pad_token_id or 0)
        mask = pad_sequence([torch.ones_like(window) for window in windows], batch_first=True)
        own = torch.zeros_like(mask, dtype=torch.bool)
        for row, window in zip(own, windows, strict=True):
            row[self.tokenizer.unmarked(len(window))] = True
        with self._half_precision():
            output = self.model(input_ids=ids.to(self.model.device), attention_mask=mask.to(self.model.device))
        return list(output.last_hidden_state[own.to(self.model.device)].float().split([len(text) for text in texts]))

    def frozen_states(self, texts: Sequence[Ints]) -> Iterator[tuple[int, torch.Tensor]]:
        """Each text's index and states, shortest first so that little is padding."""
        self.model.eval()
        order = np.argsort([len(text) for text in texts], kind="stable")
        batch_numbers = np.cumsum([len(texts[index]) + 2 for index in order]) // _TOKENS_AT_ONCE
        for batch in np.split(order, np.flatnonzero(np.diff(batch_numbers)) + 1):
            with torch.no_grad():
                states = self.states([texts[index] for index in batch])
            yield from zip(batch.tolist(), states, strict=True)

    def watch_linear_layers(self, texts: Sequence[Ints], record: Callable[[str, torch.Tensor], None]) -> None:
        """Read the texts, and show `record` each linear layer's name and input, with a row for each token."""

        def hook(name: str, _: object, inputs: tuple[torch.Tensor]) -> None:
            record(name, inputs[0].flatten(end_dim=-2))

        with ExitStack() as hooks:
            for name, module in self.model.named_modules():
                if isinstance(module, torch.nn.Linear):
                    hooks.enter_context(module.register_forward_pre_hook(partial(hook, name)))
            deque(self.frozen_states(texts), maxlen=0)

    def _half_precision(self) -> AbstractContextManager[Any]:
        # Without the instructions for it, bfloat16 is many times slower than float32.
        on_gpu = self.model.device.type == "cuda"
        native = torch.cuda.is_bf16_supported(False) if on_gpu else torch.cpu._is_avx512_bf16_supported()
        return torch.autocast(self.model.device.type, torch.bfloat16, enabled=native)


def load_backbone(name: str) -> Backbone:
    """`name` is a folder, or a model on Hugging Face."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # torch keeps up to 1,024 kernels, by shape. Hardly two batches have one shape, so they only fill memory.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "32")
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, tokenizer = _cached(name) or _fetch(name, local_files_only=False)
        backbone = Backbone(model, WindowTokenizer(_with_prefix(name, tokenizer.backend_tokenizer)))
        next(backbone.frozen_states([np.repeat(backbone.tokenizer.ids(["a"])[0][:1], WINDOW)]))
    except Exception as error:  # the hub, the file formats and each architecture have errors of their own
        raise SaysoError(
            "encoder-unavailable",
            "Cannot load the encoder {name} from {where}. {reason} "
            "Or give a BERT-like encoder's folder with {@encoder}, or use {@preset=fast}, which downloads nothing.",
            name=name,
            where="its folder" if Path(name).is_dir() else "Hugging Face, and it is no folder here",
            reason=_why_not_loaded(error),
        ) from error
    model.to("cuda" if torch.cuda.is_available() else "cpu")
    return backbone


def _with_prefix(name: str, tokenizer: Tokenizer) -> str:
    """The e5 family expects "query:" before every text. As one of the tokenizer's marks, it is saved with a model."""
    if re.search(r"\be5-", Path(name).name):
        marked = tokenizer.encode("query:")
        marks = [{"id": f"mark{at}", "ids": [one], "tokens": [marked.tokens[at]]} for at, one in enumerate(marked.ids)]
        template = [*(mark["id"] for mark in marks[:-1]), "$A", marks[-1]["id"]]
        tokenizer.post_processor = TemplateProcessing(single=template, special_tokens=marks)
    return tokenizer.to_str()


def _why_not_loaded(error: Exception) -> str:
    from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError, RepositoryNotFoundError

    cause = error.__cause__ or error  # transformers wraps the hub's errors
    if isinstance(cause, RepositoryNotFoundError):
        return "There is no such model, or it is private. Check the name, and HF_TOKEN if it needs one."
    if isinstance(cause, HfHubHTTPError | LocalEntryNotFoundError) or type(cause).__module__.startswith("http"):
        return why_download_failed(error)
    reason = str(error).strip().split("\n")[0][:200] or type(error).__name__
    return f"It failed with: {reason.rstrip('.')}. Check its files."


def _cached(name: str) -> tuple[Any, Any] | None:
    try:
        return _fetch(name, local_files_only=True)
    except OSError:
        return None


def _fetch(name: str, local_files_only: bool) -> tuple[Any, Any]:
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    how: dict[str, Any] = {"local_files_only": local_files_only, "trust_remote_code": False}
    config = AutoConfig.from_pretrained(name, **how)
    config.attention_probs_dropout_prob = 0.0  # a random number for every pair of tokens is slow on a CPU
    # On short texts, plain attention trains a third faster than torch's fused kernel.
    model = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, attn_implementation="eager", **how)
    tokenizer = AutoTokenizer.from_pretrained(name, **how)
    # Where the tokenizer's files are missing, transformers makes one of the special tokens alone, with no error.
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise OSError("its tokenizer is missing, as a download that was cut off leaves it")
    return model, tokenizer
