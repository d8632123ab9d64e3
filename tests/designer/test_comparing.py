# SPDX-License-Identifier: MIT
import re

from runner.loading import local_pipeline


def differences(window):
    return [re.sub(" +", " ", line).strip() for line in window.text("Differences").splitlines()]


def test_compare_with_saved_and_deployed(penstock, designer, tmp_path):
    records = [{"id": 1, "n": -1}, {"id": 2, "n": 2}, {"id": 3, "n": "<b>"}]
    pipeline = local_pipeline(tmp_path, {"t": {"columns": {"id": "id", "n": "n"}}}, records)
    saved = pipeline.read_text()
    edited = saved.replace('"n": "n"', '"n": "abs(n)"')
    (deployed := tmp_path / "deployed.json").write_text(edited.replace("abs(n)", "abs(n) "))
    with designer(pipeline) as window:
        window.fill("Pipeline", edited)
        window.wait_for_row(1, ["1", "1"])
        window.keys("ctrl+shift+m")
        window.find("There is no deployment “shop”")
        window.press("Saved")
        window.find(r"The rows differ in 1 of 1 table \(3 records compared\).")
        assert (window.text("As saved"), window.text("As it is now")) == (saved, edited)
        lines = differences(window)
        assert lines.pop(2).startswith("! 1 record (#3) loaded → failed in n: abs")
        assert [re.sub(r" \(\S+:\d\)", "", line) for line in lines] == [
            "≠ t 1 row removed, 1 row changed, 1 row the same, 1 fate changed",
            "~ n JSON → BIGINT, 1 cell changed",
            "id n",
            "~ record 1 1 -1 → 1",
            '− record 3 3 "<b>"',
        ]

        penstock("deploy", deployed, env={"XDG_STATE_HOME": str(tmp_path / "state")})
        window.press("Deployed")
        window.find("The rows are identical: 2 rows from 3 records.")
        assert window.text("As deployed: shop, on this computer") == deployed.read_text()
        assert window.unnamed_controls() == []


def test_convert_refuses_proves_and_saves(penstock, designer, tmp_path):
    table = {"columns": {"id": "id", "total": "sum(map(&ceil(@), ns))"}}
    pipeline = local_pipeline(tmp_path, {"t": table}, [{"id": 7, "ns": [1, 2]}])
    converted = penstock("convert", pipeline, "--to=sql", "--records", tmp_path / "in" / "a.jsonl")
    with designer(pipeline) as window:
        window.wait_for_row(1, ["7", "3"])
        window.keys("ctrl+shift+t")
        window.find("The rows are identical: 1 row from 1 record.")
        window.press("Druid SQL")
        window.find("1 part cannot be converted.*")
        assert "UNCONVERTED('sum(map(&ceil(@), ns))')" in window.text(
            "In Druid SQL: an incomplete draft"
        )
        window.click(window.find("Druid SQL has no equivalent of sum", "label"))
        window.wait_for_caret("pipeline.json", "sum(map(&ceil(@), ns))")

        window.press("Ocient SQL")
        assert window.text("In Ocient SQL") == converted.stdout
        window.press("Save As…")
        window.focus("Save the Converted")
        window.keys("Return")
        window.wait((tmp_path / "pipeline.sql").exists, "the file")
        window.find("pipeline.sql", "label")
        window.wait_for_row(1, ["7", "3"])
        assert window.text() == (tmp_path / "pipeline.sql").read_text() == converted.stdout
