# SPDX-License-Identifier: MIT
import json
import select
import subprocess


def test_one_line_for_each_value(penstock):
    values = '{"a": 18446744073709551615}\n[1, 2]\n{\n  "a": 1.10\n} null\n"x"\n7'
    done = penstock("eval", "--lang", "jmespath", "a || @", stdin=values)
    assert done.stdout == '18446744073709551615\n[1,2]\n1.10\nnull\n"x"\n7\n'


def test_a_failure_names_its_line_and_the_rest_go_on(penstock):
    values = '{"a": -1}\n{"a": "x"}\n{"a": \n{"a": 2}\n'
    done = penstock("eval", "--lang", "jmespath", "abs(a)", stdin=values, status=1)
    assert done.stdout == "1\n2\n"
    assert "<stdin>:2: abs" in done.stderr
    assert "<stdin>:3: " in done.stderr


def test_a_bad_expression_is_underlined(penstock):
    done = penstock("eval", "--lang", "jmespath", "--", "-a", stdin="{}", status=1)
    assert done.stderr.startswith("<expression>:1:1: error: ")
    assert not done.stdout


def test_the_languages_differ(penstock):
    record = '{"a": [{"b": 1}]}'
    assert penstock("eval", "--lang", "jmespath", "a.b", stdin=record).stdout == "null\n"
    done = penstock("eval", "--lang", "lat", "a.b", stdin=record)
    assert done.stdout == "[1]\n"
    assert "[implicit-projection]" in done.stderr


def test_controls_are_escaped_and_survive(penstock):
    text = "\x00\x1b[2J\x7f\x9b\u202e"
    done = penstock("eval", "--lang", "jmespath", "@", stdin=json.dumps(text))
    assert done.stdout[:-1].isprintable()
    assert json.loads(done.stdout) == text


def test_it_answers_before_the_input_ends(penstock):
    command = [penstock.path, "eval", "--lang", "jmespath", "a"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b'{"a": 1}\n')
        process.stdin.flush()
        assert select.select([process.stdout], [], [], 30)[0]
        assert process.stdout.readline() == b"1\n"
