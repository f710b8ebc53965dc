"""A model on disk: a flat folder of plain data that is complete or absent."""

import hashlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from sayso.engines.registry import is_engine_file
from sayso.errors import SaysoError

FORMAT_VERSION = 3
MANIFEST = "model.json"
REPORT = "report.html"
SEEN_TEXTS = "seen-texts.npy"
HELD_OUT = "held-out.safetensors"
NOVELTY_REFERENCES = "novelty-landmarks.npy"


def check_destination(folder: Path, force: bool) -> None:
    """Refuse to replace anything without `force`, and anything but a model even with it."""
    refusal = partial(SaysoError, "bad-destination", folder=folder)
    try:
        if not folder.exists():
            nearest = next(parent for parent in folder.absolute().parents if parent.exists())
            if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
                raise refusal("Cannot create {folder}: {parent} is not a folder that you can write to.", parent=nearest)
            return
        if not folder.is_dir():
            raise refusal("{folder} is a file, and a model is a folder. Choose another name.")
        present = {entry.name for entry in folder.iterdir() if not entry.name.startswith(".DS_Store")}
    except OSError as error:
        raise refusal("Cannot use {folder} for a model: {reason}.", reason=error.strerror) from error
    if folder.resolve() == Path.cwd():
        raise refusal("The model needs a folder of its own, not the current one. Give it a name, such as model.")
    if present and not force:
        raise refusal("{folder} already exists. Choose another name, or replace it with {@force}.")
    ours = {MANIFEST, REPORT, SEEN_TEXTS, HELD_OUT, NOVELTY_REFERENCES}
    if others := sorted(name for name in present - ours if not is_engine_file(name)):
        raise refusal(
            "{folder} holds {file}, which is no part of a model, so {@force} will not replace the folder. "
            "Move that away, or choose another name.",
            file=others[0],
        )


def write_folder(folder: Path, info: Mapping[str, Any], files: Mapping[str, bytes], force: bool) -> None:
    check_destination(folder, force)
    folder = folder.resolve()
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items() if name != REPORT}
    manifest = json.dumps({"format": FORMAT_VERSION, **info, "files": checksums}).encode()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        _replace(folder, {**files, MANIFEST: manifest})
    except OSError as error:
        template = "Cannot write the model to {folder}: {reason}. Nothing was replaced."
        raise SaysoError("cannot-write", template, folder=folder, reason=error.strerror) from error


def _replace(folder: Path, files: Mapping[str, bytes]) -> None:
    draft, old = (folder.with_name(f".{folder.name}.{word}-{secrets.token_hex(4)}") for word in ("new", "old"))
    try:
        draft.mkdir()
        # The manifest comes last: what a killed process leaves behind is then no model.
        for name, content in files.items():
            with (draft / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        if folder.exists():
            folder.rename(old)
        draft.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        shutil.rmtree(draft, ignore_errors=True)
    # This save's old model, and whatever a killed one left.
    for leftover in folder.parent.iterdir():
        if re.fullmatch(rf"\.{re.escape(folder.name)}\.(new|old)-[0-9a-f]{{8}}", leftover.name):
            shutil.rmtree(leftover, ignore_errors=True)


def read_folder(folder: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The manifest, and the files that it lists, each checked against its checksum."""
    if not (folder / MANIFEST).is_file():
        found = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        template = "{folder} is not a model: {found}. Give the folder that training wrote."
        raise SaysoError("not-a-model", template, folder=folder, found=found)
    info = json.loads((folder / MANIFEST).read_bytes())
    if (version := info["format"]) > FORMAT_VERSION:
        template = "{folder} has model format {found}, and this sayso reads up to {known}. Upgrade sayso to use it."
        raise SaysoError("newer-model", template, folder=folder, found=version, known=FORMAT_VERSION)
    own = {entry.name: entry for entry in folder.iterdir() if entry.is_file()}
    files = {REPORT: own[REPORT].read_bytes()} if REPORT in own else {}
    for name, checksum in info.pop("files").items():
        if name not in own:
            raise damaged(folder, f"{name} is missing")
        files[name] = own[name].read_bytes()
        if hashlib.sha256(files[name]).hexdigest() != checksum:
            raise damaged(folder, f"{name} is cut off or changed")
    return info, files


def damaged(folder: Path, fault: str) -> SaysoError:
    template = "The model in {folder} is damaged: {fault}. Copy the whole folder again, or train anew."
    return SaysoError("damaged-model", template, folder=folder, fault=fault)
