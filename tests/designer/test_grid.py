# SPDX-License-Identifier: MIT
import json

import pytest

from designer.window import texts_in
from runner.loading import columns, local_pipeline

RECORDS = [
    {"n": 10, "text": "=1+1", "deep": {"xs": [1, "<b>two</b>"]}},
    {"n": 9, "text": ""},
    {"n": 18446744073709551617, "text": None},
]


@pytest.fixture
def window(designer, tmp_path):
    with designer(local_pipeline(tmp_path, {"t": columns("n", "text", "deep")}, RECORDS)) as opened:
        opened.wait_for_row(2, ["9", '""', "NULL"])
        yield opened


def paste_into_editor(window):
    window.keys("alt+3", "ctrl+a", "ctrl+v")


def test_headers_tell_type_nulls_and_spread(window):
    assert texts_in(window.cell(0, 1))[:2] == ["text", "VARCHAR · 33% NULL"]


def test_sorting_by_pointer_and_keyboard_keeps_the_lineage(window):
    window.click(window.cell(0, 0))
    window.wait_for_row(1, ["9", '""', "NULL"])
    window.click(window.cell(1, 0))
    window.find("a.jsonl:2")
    window.keys("s")
    window.wait_for_row(1, ["18446744073709551617", "NULL", "NULL"])
    assert window.row(0)[0] == "▾ n"
    window.keys("Up")
    window.find("a.jsonl:1")


def test_a_column_is_resized_by_keyboard(window):
    window.keys("alt+4", "Down")
    before = window.locate(window.cell(0, 1))
    window.keys("shift+Right")
    window.wait(lambda: window.locate(window.cell(0, 1))[0] == before[0] + 24, "the next to move")


def test_a_nested_value_opens_in_full(window):
    window.keys("alt+4", "Down", "End", "Return")
    assert json.loads(window.text("Text")) == RECORDS[0]["deep"]


def test_a_value_is_copied(window):
    window.keys("alt+4", "Down", "Right", "ctrl+c")
    paste_into_editor(window)
    window.wait(lambda: window.text() == "=1+1", "the value")


def test_rows_are_copied_with_no_live_formula(window):
    window.keys("alt+4", "ctrl+shift+c")
    window.find("3 rows copied")
    paste_into_editor(window)
    window.wait_for_text("10,'=1+1,")


def test_rows_are_exported(window, tmp_path):
    window.keys("alt+4", "shift+F10")
    window.press("Export as JSON…", "menu item")
    window.focus("Export the Rows")
    window.keys("ctrl+a")
    window.type(f"{tmp_path}/out.json\n")
    window.find("3 rows exported")
    assert json.loads((tmp_path / "out.json").read_text()) == [{"deep": None, **r} for r in RECORDS]


def test_create_table_is_shown(window):
    window.keys("alt+4", "shift+F10")
    window.press("Show CREATE TABLE", "menu item")
    window.wait_for_text("CREATE TABLE", "Text")
    assert "VARCHAR" in window.text("Text")
