"""Fixtures for a folder of tests that run the whole pipeline many times over the same texts."""

import io
import subprocess
import sys
import zlib
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import lru_cache
from unittest.mock import patch

import numpy as np
import pytest

from sayso.cli.main import main
from sayso.embedding.embedder import Embedder

_embed = Embedder.embed_with_tones
_READ = {}


@lru_cache(maxsize=4)
def _identity(embedder):
    """A saved model has its own copy of the pretrained one."""
    return zlib.crc32(b"".join(embedder.files("").values()))


def _embed_once(embedder, texts, report=None):
    known = _READ.setdefault(_identity(embedder), {})
    if new := [text for text in dict.fromkeys(texts) if text not in known]:
        known.update(zip(new, zip(*_embed(embedder, new, report), strict=True), strict=True))
    return tuple(map(np.array, zip(*map(known.get, texts), strict=True))) if len(texts) else _embed(embedder, texts)


@pytest.fixture(scope="module", autouse=True)
def each_text_is_embedded_once():
    """The vectors and tones are the real model's. A text's do not depend on the other texts of its batch."""
    with patch.multiple(Embedder, embed_with_tones=_embed_once, embed=lambda *given: _embed_once(*given)[0]):
        yield


@pytest.fixture(scope="session")
def cli(cli):
    """Run the command in this process, which has the pretrained model open, unless it needs streams of its own."""

    def run(*args, status=0, cwd=".", **options):
        if options:
            return cli(*args, status=status, cwd=cwd, **options)
        output, errors = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
        with (
            chdir(cwd),
            patch.object(sys, "argv", ["sayso", *map(str, args)]),
            redirect_stdout(output),
            redirect_stderr(errors),
            pytest.raises(SystemExit) as ending,
        ):
            main()
        result = subprocess.CompletedProcess(
            args, ending.value.code, *(one.buffer.getvalue().decode() for one in (output, errors))
        )
        assert result.returncode == status, result.stderr
        return result

    return run
