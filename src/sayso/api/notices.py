"""What the verbs say as they work. Python prints the warnings, and the command line all of it."""

import logging
from collections.abc import Callable, Iterable

from sayso.schema import Finding

log = logging.getLogger("sayso")


def tell(findings: Iterable[Finding], notify: Callable[[str], None] = log.warning) -> None:
    for finding in findings:
        notify(finding.with_level)
