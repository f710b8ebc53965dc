"""Lets a typed value be read as the dict that earlier releases gave in its place."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from sayso.serialization import to_json


class JsonMapping(Mapping[str, Any]):
    @cached_property
    def _json(self) -> dict[str, Any]:
        return to_json(self)

    def __getitem__(self, key: str) -> Any:
        return self._json[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._json)

    def __len__(self) -> int:
        return len(self._json)
