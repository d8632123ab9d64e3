# SPDX-License-Identifier: MIT
"""Code may choose a dialect, but asks its table what it is like, and never which one it is."""

import re

import pytest

from rigs.penstock import PROJECT

SOURCE = PROJECT / "src"
OWN_FOLDERS = [SOURCE / "language" / "dialects", SOURCE / "convert" / "dialects"]
# A dialect by its constant or by one of its two tables.
DIALECT = r"(?:PST_DIALECT_\w+|pst_(?:dialect|convert)_(?:jmespath|lat|ocient|druid|druid_spec)\b)"
COMPARES = r"(?:[=!<>]=|\s[<>]\s)"
QUESTION = re.compile(
    rf"(?:{COMPARES}|\bcase\b)[\s(&]*(?:pst_dialect_get \()?{DIALECT}"
    rf"|{DIALECT}[\s)]*{COMPARES}"
    r'|(?:str_equal|strcmp0?) \([^;{]*dialect[^;{]*"(?:jmespath|lat|sql|druid|druid-spec)"'
)


def test_only_a_dialects_own_files_ask_for_it() -> None:
    found = [
        f"{path.relative_to(PROJECT)}: {question}"
        for path in SOURCE.rglob("*.[ch]")
        if path.parent not in OWN_FOLDERS
        for question in QUESTION.findall(path.read_text())
    ]
    assert found == []


@pytest.mark.parametrize(
    "code",
    [
        "if (self->to == PST_DIALECT_LAT)",
        "pst_plan_get_dialect (plan)\n  != PST_DIALECT_DRUID_SPEC",
        "PST_DIALECT_OCIENT == dialect",
        "dialect > PST_DIALECT_OCIENT",
        "case PST_DIALECT_DRUID:",
        "dialect == pst_dialect_get (PST_DIALECT_LAT)",
        "self->from != &pst_convert_druid",
        'g_str_equal (plan->dialect, "druid")',
    ],
)
def test_a_question_is_noticed(code: str) -> None:
    assert QUESTION.search(code)


def test_a_choice_is_no_question() -> None:
    assert not QUESTION.search("dialect = place == DRUID ? PST_DIALECT_DRUID : PST_DIALECT_OCIENT;")
