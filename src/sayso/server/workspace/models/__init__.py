"""The tables. What users have stored must open in every later release, so change them by migrations only."""
# ruff: noqa: F401

from sayso.server.workspace.models.history import SnapshotRow, Version, VersionStatus
from sayso.server.workspace.models.insights import Analysis, IndexEntry, IssueCheck, ListedIssue
from sayso.server.workspace.models.log import Action, ActionKind, LogEntry
from sayso.server.workspace.models.people import ApiKey, Member, Role
from sayso.server.workspace.models.project import Project
from sayso.server.workspace.models.texts import (
    ErasedText,
    Inference,
    InferredLabel,
    Queue,
    QueueItem,
    Row,
    RowLabel,
    Split,
    Upload,
    UploadStatus,
)
from sayso.server.workspace.models.vocabulary import UNSET, Term, TermKind, Vocabulary, is_number
