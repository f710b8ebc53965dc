"""The kinds of job. An app adds its own with `register`, from its AppConfig.ready()."""

from dataclasses import dataclass


@dataclass(frozen=True)
class JobKind:
    # The dotted path of a function that takes the Job and returns its result, a dict, or None.
    # It runs in a child process, and a SaysoError from it is the job's message.
    function: str
    trains: bool  # it takes the machine's one turn at training, and its version's status follows its own
    retried: bool  # after a crash, as nobody asked for it and nobody would start it again


KINDS: dict[str, JobKind] = {}


def register(name: str, function: str, *, trains: bool = False, retried: bool = False) -> None:
    """The name is stored in the table of jobs, so it must never change."""
    KINDS[name] = JobKind(function, trains, retried)
