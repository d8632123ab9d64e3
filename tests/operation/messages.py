# SPDX-License-Identifier: MIT
"""Following the message of a command that failed. remedies.py has the messages."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from operation.model import Cause
from operation.site import Fault, Outcome, Site

MAX_REMEDIES = 8

Follow = Callable[[Site, re.Match[str]], None]


@dataclass(frozen=True)
class Remedy:
    cause: Cause
    pattern: str  # has both the cause and the advice
    follow: Follow


REMEDIES: list[Remedy] = []


def remedy(cause: Cause, pattern: str) -> Callable[[Follow], Follow]:
    def register(follow: Follow) -> Follow:
        REMEDIES.append(Remedy(cause, pattern, follow))
        return follow

    return register


def follow_message(site: Site, outcome: Outcome) -> None:
    """The message must be a known one, and its cause must be true."""
    found = [(r, m) for r in REMEDIES if (m := re.search(r.pattern, outcome.output))]
    if outcome.status != 1 or not found:
        words = re.findall(r"(?<!\S)[A-Za-z]+(?!\S)", outcome.output.rpartition("error:")[2])
        raise Fault(f"no remedy for “{' '.join(words[:8])}”", outcome.output)
    true = [(r, match) for r, match in found if site.model.is_true(r.cause)]
    if not true:
        raise Fault(f"a false report of {found[0][0].cause.name}", outcome.output)
    chosen, match = true[0]
    site.counts[f"followed a message: {chosen.cause.name.lower().replace('_', ' ')}"] += 1
    site.model.must_report.discard(chosen.cause)
    chosen.follow(site, match)


def insist(site: Site, attempt: Callable[[], Outcome]) -> Outcome:
    """Follows each message until the attempt succeeds."""
    for _ in range(MAX_REMEDIES):
        outcome = attempt()
        if outcome.status in (0, 3):
            return outcome
        follow_message(site, outcome)
    raise Fault("a remedy that does not help", outcome.output)
