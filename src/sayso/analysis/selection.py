"""Moved."""

from sayso.analysis.collection.selection import *  # noqa: F403
