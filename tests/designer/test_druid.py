# SPDX-License-Identifier: MIT
import json
import shutil

from designer.test_samples import write_record
from language.test_vendor_only import RECORD, TIME, native
from rigs.penstock import PROJECT
from runner.test_statements import druid


def test_a_native_spec_is_edited(designer, tmp_path):
    shutil.copytree(PROJECT / "data" / "examples" / "druid-spec", tmp_path / "rides")
    first = ["2026-04-14T07:00:00.000Z", "Harbour"]
    with designer(tmp_path / "rides" / "pipeline.json") as window:
        window.wait_for_row(1, [*first, "electric", "2", "4.75", "11"])
        window.place_cursor(after="/ 100")
        window.keys("Delete")
        window.wait_for_row(1, [*first, "electric", "2", "47.5", "11"])


def test_a_row_leads_to_its_own_statement(designer, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"n": 1}')
    script = druid("INSERT INTO t", "a", "n + 1 AS n") + druid("INSERT INTO t", "a", "n + 2 AS n")
    (tmp_path / "p.sql").write_text(script + druid("INSERT INTO u", "a", "SUM(n) AS n"))
    with designer(tmp_path / "p.sql") as window:
        window.wait_for_row(2, ["1970-01-01T00:00:00.000Z", "3"])
        window.click(window.cell(2, 1))
        window.wait_for_caret("Pipeline", " AS n")
        editor = window.find("Pipeline", "text").queryText()
        assert editor.getText(0, editor.caretOffset).endswith("n + 2")


def test_a_kinesis_supervisor_previews_pasted_records(designer, tmp_path):
    spec = json.loads(native("kinesis", stream="s", inputFormat={"type": "json"}))
    spec["spec"]["dataSchema"]["metricsSpec"] = [{"type": "thetaSketch", "name": "tills"}]
    (tmp_path / "pipeline.json").write_text(json.dumps(spec, indent=1))
    with designer(tmp_path / "pipeline.json") as window:
        window.find("The pipeline has no source that Penstock can read.*")
        window.keys("ctrl+shift+v")
        write_record(window, "Paste Records", json.dumps(RECORD))
        window.wait_for_row(1, [TIME, "north", "—"])
