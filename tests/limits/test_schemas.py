# SPDX-License-Identifier: MIT
"""Schemas so large that a reader which took the square of their size would not end."""

import pytest

from limits.pipelines import each
from limits.shapes import RECORDS, asn1, ber, protobuf


def test_items_that_are_numbered_for_them(run):
    """They take the odd numbers."""
    items = each(lambda i: f"k{i}, j{i}({2 * i})", 60_000)
    run(*asn1(f"R ::= ENUMERATED {{ {items} }}", ber(10, (2 * 59_999 + 1).to_bytes(3))))
    assert run.values == ["k59999"]


def test_brackets_that_stay_open_spoil_only_their_assignments(run):
    definitions = each("T# ::= INTEGER (\n", 60_000, "") + "R ::= INTEGER"
    run(*asn1(definitions, ber(2, b"\7")))
    assert run.values == [7]


@pytest.mark.parametrize("shape", ["asn.1 defaults", "asn.1 components"])
def test_members_that_many_types_go_through(run, shape):
    said = run(*RECORDS[shape](5000), status=1)
    assert "COMPONENTS OF exceeds the limit" in said


def test_a_large_oneof_that_is_set_again_and_again(run):
    first = b"\x82\xe2\x09\0"
    run(*protobuf(1, 40_000, first + b"\x08\1" * 2_000_000 + b"\x08\2", oneof_index=2**30))
    assert [(value["f0"], value["a"]) for value in run.values] == [(None, 2)]
