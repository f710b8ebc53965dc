"""Lets a typed value be read as the dict that earlier releases gave in its place."""

from collections.abc import Iterator, Mapping
from typing import Any

from sayso.serialization import to_json


class JsonMapping(Mapping[str, Any]):
    def __getitem__(self, key: str) -> Any:
        return to_json(self)[key]

    def __iter__(self) -> Iterator[str]:
        return iter(to_json(self))

    def __len__(self) -> int:
        return len(to_json(self))
