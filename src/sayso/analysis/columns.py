"""Moved."""

from sayso.analysis.collection.columns import Columns as Columns
