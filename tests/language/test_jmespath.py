# SPDX-License-Identifier: MIT
"""Generated expressions, against Python's jmespath."""

import json
import random
from decimal import Decimal

import jmespath
import jmespath.visitor
import pytest

KEYS = ["a", "b", "c"]
SCALARS = [None, True, False, 0, 1, -2, 2.5, 40, "", "a", "ab", "é"]
CALLS = [
    "abs(#)", "ceil(#)", "floor(#)", "keys(#)", "values(#)", "length(#)", "reverse(#)", "sort(#)",
    "sum(#)", "min(#)", "max(#)", "to_array(#)", "type(#)", "not_null(#, #)", "join('-', #)",
    "starts_with(#, #)", "ends_with(#, #)", "map(&#, #)", "sort_by(#, &#)",
]  # fmt: skip
# The library does not project a slice that follows an index, and reads !a.b as (!a).b.
FORMS = [
    "#.@", "#.@", "#.@", "#[0]", "#[-1]", "#[]", "#[*]", "#[].@", "#[*].@", "#.@[1:]", "@[::-1].@",
    "#[?#]", "#[?@ == #].@", "(#).*", "*.@", "# | #", "# || #", "# && #", "(!(#))", "(#)", "[#, #]",
    "{x: #, y: #}", "#.[@, @]", "#.{z: #}", "(#) == (#)", "(#) != (#)", "(#) < (#)", "(#) >= (#)",
]  # fmt: skip


def make_value(rng, depth):
    shape = rng.random() if depth else 1
    if shape < 0.4:
        return {key: make_value(rng, depth - 1) for key in KEYS if rng.random() < 0.85}
    if shape < 0.75:
        return [make_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return rng.choice(SCALARS)


def make_expression(rng, depth):
    if depth == 0:
        return rng.choice([*KEYS, *KEYS, *KEYS, "@", f"(`{json.dumps(rng.choice(SCALARS))}`)"])
    form = rng.choice(CALLS if rng.random() < 0.2 else FORMS)
    parts = {"#": lambda: make_expression(rng, rng.randrange(depth)), "@": lambda: rng.choice(KEYS)}
    return "".join(parts[c]() if c in parts else c for c in form)


def same(a, b):
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    return isinstance(a, bool) == isinstance(b, bool) and a == b


@pytest.fixture(autouse=True)
def standard_comparisons(monkeypatch):
    """The library orders strings, and inside collections takes true for 1."""
    interpreter = jmespath.visitor.TreeInterpreter
    monkeypatch.setattr(jmespath.visitor, "_is_comparable", jmespath.visitor._is_actual_number)
    monkeypatch.setitem(interpreter.COMPARATOR_FUNC, "eq", same)
    monkeypatch.setitem(interpreter.COMPARATOR_FUNC, "ne", lambda a, b: not same(a, b))


def search_all(expression, documents):
    """The results of the documents that raise no error."""
    for document in documents:
        try:
            yield jmespath.search(expression, document)
        except jmespath.exceptions.JMESPathTypeError:
            continue


@pytest.mark.parametrize("seed", range(4))
def test_generated_expressions(penstock, seed):
    rng = random.Random(seed)
    documents = [{key: make_value(rng, 3) for key in KEYS} for _ in range(30)]
    text = "".join(json.dumps(document) + "\n" for document in documents)
    n_telling = 0
    for _ in range(100):
        expression = make_expression(rng, 3)
        expected = list(search_all(expression, documents))
        status = 0 if len(expected) == len(documents) else 1
        done = penstock("eval", "--lang", "jmespath", "--", expression, stdin=text, status=status)
        assert same([json.loads(line) for line in done.stdout.splitlines()], expected), expression
        n_telling += any(result is not None for result in expected)
    assert n_telling >= 50


def test_arithmetic_is_exact(penstock):
    rng = random.Random(1)

    def number():
        return Decimal(rng.randrange(-(10 ** rng.randrange(1, 14)), 10**13)).scaleb(
            -rng.randrange(-3, 9)
        )

    pairs = [(number(), number()) for _ in range(2000)]
    text = "".join(f'{{"a": {a}, "b": {b}}}\n' for a, b in pairs)
    expression = "[add(a, b), subtract(a, b), multiply(a, b), a < b, floor(a), ceil(a), abs(a)]"
    lines = penstock("eval", "--lang", "lat", expression, stdin=text).stdout.splitlines()
    for (a, b), line in zip(pairs, lines, strict=True):
        expected = [a + b, a - b, a * b, a < b, a.__floor__(), a.__ceil__(), abs(a)]
        assert json.loads(line, parse_float=Decimal) == expected
