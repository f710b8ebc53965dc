"""Arrays as the bytes of .npy files."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray


def array_bytes(array: NDArray[Any]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def read_array(stored: bytes, dtype: type[np.generic], shape: tuple[int, ...] = (-1,)) -> NDArray[Any]:
    """The file's own header is not trusted with the type or with how much memory to take."""
    buffer = io.BytesIO(stored)
    np.lib.format.read_magic(buffer)
    np.lib.format.read_array_header_1_0(buffer)
    return np.frombuffer(stored, dtype, offset=buffer.tell()).reshape(shape)
