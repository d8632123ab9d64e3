# SPDX-License-Identifier: MIT
import json

from cli.pipelines import write_pipeline


def test_a_good_pipeline(penstock, tmp_path):
    write_pipeline(tmp_path, {"a": "a"})
    done = penstock("check", "pipeline.json", cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("pipeline.json: no errors or warnings\n", "")
    assert penstock("check", "pipeline.json", "--json", cwd=tmp_path).stdout == (
        '{"diagnostics":[]}\n'
    )


def test_an_error_is_underlined_by_width(penstock, tmp_path):
    write_pipeline(tmp_path, {"名前": "lenght(a)"})
    done = penstock("check", "pipeline.json", cwd=tmp_path, status=1)
    heading, source, marks = done.stderr.splitlines()
    assert heading.startswith("pipeline.json:6:18: error: ")
    assert source == '      6 |           "名前": "lenght(a)"'
    assert marks == "        |                    ^~~~~~"
    assert not done.stdout


def test_json_has_the_place_and_the_fix(penstock, tmp_path):
    write_pipeline(tmp_path, {"a": "lenght(a)", "b": "b["})
    done = penstock("check", "pipeline.json", "--json", cwd=tmp_path, status=1)
    first, second = json.loads(done.stdout)["diagnostics"]
    assert (first["severity"], first["line"], first["column"]) == ("error", 6, 17)
    assert first["fix"] == {
        "text": "length",
        "line": 6,
        "column": 17,
        "end_line": 6,
        "end_column": 23,
    }
    assert second["line"] == 7


def test_a_long_line_is_quoted_in_part(penstock, tmp_path):
    write_pipeline(tmp_path, {"a": "a." * 200 + "lenght(@)" + ".b" * 200})
    stderr = penstock("check", "pipeline.json", cwd=tmp_path, status=1).stderr
    _, source, marks = stderr.splitlines()
    assert len(source) < 200
    assert source.index("lenght") == marks.index("^")


def test_a_vendor_function_must_be_declared(penstock, tmp_path):
    write_pipeline(tmp_path, {"a": "geohash(a)"})
    penstock("check", "pipeline.json", cwd=tmp_path, status=1)
    penstock("check", "pipeline.json", "--vendor-function", "geohash", cwd=tmp_path)


def test_a_missing_file_has_no_place(penstock, tmp_path):
    done = penstock("check", "no\x1b\udcff.json", "--json", cwd=tmp_path, status=1)
    (diagnostic,) = json.loads(done.stdout)["diagnostics"]
    assert (diagnostic["code"], diagnostic["line"]) == ("unreadable", None)
    assert "no\\u001b" in done.stderr
