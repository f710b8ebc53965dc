"""Moved."""

from sayso.analysis.collection.periods import *  # noqa: F403
