# SPDX-License-Identifier: MIT
"""What `convert` and `init` write for Druid plans there, and gives the same rows."""

from collections import Counter

from druid import conversions
from druid.verdicts import Verdict


def test_drawn_pipelines_give_the_same_rows_in_druid(penstock, druid):
    with conversions.start(druid.planner) as oracle:
        findings = conversions.compare(penstock, oracle, list(conversions.draw(penstock, 1, 250)))
    assert [f.details for f in findings if f.verdict == Verdict.SILENT] == []
    assert Counter(f.verdict for f in findings)[Verdict.SAME] > 0.7 * len(findings) > 150
