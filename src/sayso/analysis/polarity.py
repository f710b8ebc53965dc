"""Moved."""

from sayso.analysis.collection.tones import label_tones

polarities = label_tones
