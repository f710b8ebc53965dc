"""Teach the tone heads, and write them to src/sayso/embedding/fitted.

    python -m scripts.fitting.tone FOLDER... [--work DIR]

Each FOLDER is a data set (see data.py). It needs the `finetune` extra, and takes about ten minutes on one core.
"""

import argparse
import shelve
import tempfile
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import nn

from sayso.embedding.embedder import MODELS, load_encoder
from scripts.fitting.data import FITTED, read_rows
from scripts.fitting.tone_teacher import TEACHERS, phrases_with_tones, teach, teacher_vectors
from scripts.fitting.written import negated, reworded_phrases, templated_phrases, written_phrases

_MOST_ROWS = 7_000
_WIDTH, _BATCH, _EPOCHS = 96, 48, 6
_HELD_OUT = 0.05
# By source: a known tone's weight for the teacher, and its share of the head's target beside the teacher's answer.
_TRUST = {"public": (1, 0.4), "written": (4, 0.9), "reworded": (0, 0.9), "templated": (0.3, 0.9)}


class Head(nn.Module):
    """`sayso.embedding.tone.ToneHead`, for training."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.token, self.window = nn.Linear(width, _WIDTH), nn.Linear(3 * _WIDTH, _WIDTH)
        self.hidden, self.output = nn.Linear(2 * _WIDTH, _WIDTH), nn.Linear(_WIDTH, 3)
        self.dropout = nn.Dropout(0.1)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        tokens = self.token(states).relu()
        padded = nn.functional.pad(tokens, (0, 0, 1, 1))
        tokens = tokens + self.window(torch.cat([padded[:, :-2], tokens, padded[:, 2:]], 2)).relu()
        return self.output(self.hidden(self.dropout(torch.cat([tokens.amax(1), tokens.mean(1)], 1))).relu())


def taught_phrases(folders: list[Path], texts_only: list[Path], work: Path) -> tuple[list[str], np.ndarray]:
    rows = [(*pair, "public") for folder in folders for pair in phrases_with_tones(read_rows(folder, _MOST_ROWS))]
    rows += [(one, -1, "public") for folder in texts_only for one, _ in phrases_with_tones(read_rows(folder, 2_500))]
    rows += [(opposite, -1, "public") for phrase, _, _ in rows if (opposite := negated(phrase))]
    rows += [(*pair, "written") for pair in written_phrases()]
    rows += [(phrase, tone, "reworded") for phrase, tone in reworded_phrases()]
    rows += [(*pair, "templated") for pair in templated_phrases()]
    phrases, tones = [row[0] for row in rows], np.array([row[1] for row in rows])
    with shelve.open(str(work / "teachers")) as store:
        kept = store.get("vectors", {})
        if new := [phrase for phrase in dict.fromkeys(phrases) if phrase not in kept]:
            read = np.hstack([teacher_vectors(name, new) for name in TEACHERS]).astype(np.float16)
            store["vectors"] = kept = kept | dict(zip(new, read, strict=True))
    weights, shares = np.array([_TRUST[row[2]] for row in rows]).T
    # Few phrases are known to be neutral, and many are.
    targets = teach(np.array([kept[one] for one in phrases], np.float32), tones, weights * np.where(tones == 1, 1.5, 1))
    shares = np.where(tones >= 0, shares, 0)[:, None]
    return phrases, (1 - shares) * targets + shares * np.eye(3)[tones]


def fit_head(kind: str, phrases: list[str], targets: np.ndarray) -> dict[str, np.ndarray]:
    encoder, random = load_encoder(MODELS[kind]), np.random.default_rng(0)
    pools, windows = kind != "english", encoder.tokenizer.first_windows(phrases)
    lengths, batches = np.array([len(window) for window in windows]), []
    for length in np.unique(lengths):
        alike = random.permutation(np.flatnonzero(lengths == length))
        for rows in np.array_split(alike, -(-len(alike) // _BATCH)):
            states = encoder.states(np.stack([windows[row] for row in rows]))
            states = states.mean(axis=1, keepdims=True) if pools else states
            batches.append((torch.from_numpy(states), torch.from_numpy(targets[rows]).float()))
    random.shuffle(batches)
    held_out, batches = batches[: int(_HELD_OUT * len(batches))], batches[int(_HELD_OUT * len(batches)) :]

    torch.manual_seed(0)
    head = Head(batches[0][0].shape[2])
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=_EPOCHS * len(batches))
    for at in np.concatenate([random.permutation(len(batches)) for _ in range(_EPOCHS)]):
        states, wanted = batches[at]
        optimiser.zero_grad()
        (nn.functional.cross_entropy(head(states), wanted, reduction="sum") / _BATCH).backward()
        optimiser.step()
        schedule.step()
    head.eval().requires_grad_(False)
    agrees = torch.cat([head(states).argmax(1) == wanted.argmax(1) for states, wanted in held_out])
    print(f"{kind}: agrees with its teacher on {agrees.float().mean():.1%} of {len(agrees):,} held-out phrases")
    layers = ((name, layer) for name, layer in head.named_children() if isinstance(layer, nn.Linear))
    arrays = {name: torch.cat([layer.weight.T, layer.bias[None]]).contiguous().numpy() for name, layer in layers}
    return arrays | {"pools": np.array([pools], np.float32)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="data sets whose labels show some phrases' tone")
    parser.add_argument("--texts-only", nargs="*", type=Path, default=[], help="data sets whose labels are not read")
    parser.add_argument("--work", type=Path, help="keeps the teachers' vectors for another run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        phrases, targets = taught_phrases(args.folders, args.texts_only, args.work or Path(scratch))
    for kind in MODELS:
        save_file(fit_head(kind, phrases, targets), FITTED / f"tone-{kind}.safetensors")


if __name__ == "__main__":
    main()
