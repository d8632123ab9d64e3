# SPDX-License-Identifier: MIT
"""Draws cases from a seed, and counts where Penstock agrees with Druid. Fails on a difference that
Penstock does not tell of."""

import argparse
import os
import sys
from pathlib import Path

from druid import conversions, expressions, specs
from druid.verdicts import Suite, Verdict, tabulate
from rigs.penstock import PROJECT, Penstock

# The cases are shared equally among them.
SUITES: dict[str, Suite] = {
    "expressions": expressions.suite,
    "specs": specs.suite,
}
# Only on demand, since what it tells of are refused conversions, and no differences from Druid.
CONVERSIONS: dict[str, Suite] = {"conversions": conversions.suite}


def main() -> int:
    parser = argparse.ArgumentParser("build-aux/druid", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument("--cases", type=int, default=20_000, metavar="N")
    parser.add_argument("--only", choices=SUITES | CONVERSIONS, help="one suite")
    parser.add_argument("--told", action="store_true", help="also list the differences it tells of")
    args = parser.parse_args()

    penstock = Penstock(Path(os.environ.get("PENSTOCK_BUILD_DIR", PROJECT / "_build")).resolve())
    suites = [(SUITES | CONVERSIONS)[args.only]] if args.only else list(SUITES.values())
    findings = [
        f for suite in suites for f in suite(penstock, args.seed, args.cases // len(suites))
    ]
    for finding in findings:
        if finding.verdict == Verdict.SILENT or (finding.verdict == Verdict.TOLD and args.told):
            line = f"{finding.verdict.value}, {finding.kind}: {finding.details}"
            print(line.encode(errors="backslashreplace").decode())
    print(tabulate(findings))
    return any(finding.verdict == Verdict.SILENT for finding in findings)


if __name__ == "__main__":
    sys.exit(main())
