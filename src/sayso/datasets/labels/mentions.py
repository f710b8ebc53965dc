"""Labels given as a list in one cell or JSON field."""

from typing import Any

from sayso.schema import Label
from sayso.tables.cells import cell_text
from sayso.tables.column_roles import ColumnRole, role_of


def mentions_in(structure: list[Any] | dict[Any, Any]) -> list[Label] | None:
    """The labels in `["a", "b"]`, `[{"category": "fit", "sentiment": 1}]`, `[["fit", 1]]` or `{"fit": 1}`.

    `{"a": true, "b": false}` is `["a"]`. None if the structure is something else.
    """
    if isinstance(structure, dict) and all(isinstance(value, bool) for value in structure.values()):
        structure = [name for name, is_set in structure.items() if is_set]
    items = structure.items() if isinstance(structure, dict) else structure
    labels = []
    for item in items:
        if isinstance(item, dict):
            category, label = _fields(item)
        elif isinstance(item, list | tuple):
            category, label = item if len(item) == 2 else (None, item)
        else:
            category, label = None, item
        if isinstance(category, dict | list | tuple | set) or isinstance(label, dict | list | tuple | set):
            return None
        labels.append((None if category is None else cell_text(category), cell_text(label)))
    return labels


def _fields(item: dict[Any, Any]) -> tuple[Any, Any]:
    """The category and the label of one object. The object itself, where it has no label."""
    by_role = {role_of(str(key)): value for key, value in reversed(item.items())}
    # In the usual research formats, "aspect" is the phrase and "category" is the category.
    category = item.get("category", by_role.get(ColumnRole.CATEGORY, by_role.get(ColumnRole.TOPIC)))
    return category, by_role.get(ColumnRole.SENTIMENT, by_role.get(ColumnRole.LABEL, item))
