"""Moved."""

from sayso.analysis.collection.corpus import *  # noqa: F403
