# SPDX-License-Identifier: MIT
"""Seeded JMESPath expressions over the whole grammar, and records with awkward values."""

import json
import random
import re

KEYS = ["a", "b", "c"]
# As they are written, since the library tells 1 from 1.0.
NUMBERS = [
    "0", "1", "-1", "2", "3", "40", "1.0", "1.50", "2.5", "-0.5", "0.1", "0.2", "0.3", "-0",
    "-0.0", "1e2", "1E-4", "12345678.9", "19.99", "2147483648", "9007199254740992",
    "9007199254740993", "9223372036854775807", "18446744073709551616", "1e22",
    "0.1234567890123456789", "1e400",
    "0.00120", "0.0009", "0.000", "9999999.50", "10000000.0", "100.00", "1e02",
]  # fmt: skip
TEXTS = [
    "", " ", "a", "b", "ab", "A", "é", "😀", "a😀", "\uffe0", "1", "1.50", "1.0", " 2 ", "007",
    "+1", "-0", "1e3", "1d", ".5", "0x10", "0x1p3", "NaN", "-Infinity", "9007199254740993",
    "1e30", "null", "true", "[1]", "it's", "a\\b", "\x1f\n", "`",
]  # fmt: skip
# A hole is any value (V), a number (N), a text (S), an array of any (A), of numbers (L) or of texts
# (T), of objects (R), an object (O), a key (K), or a position (I).
FORMS = {
    "V": [
        "V.K", "V.K", "O.K", "A[I]", "V[I]", "V | V", "V || V", "V && V", "!V", "(V)", "V == V",
        "V != V", "N == N", "N < N", "N <= N", "V > V", "N >= N", "not_null(V, V)",
        "not_null(V)", "contains(A, V)", "contains(L, N)", "contains(S, V)", "starts_with(S, S)",
        "ends_with(S, S)", "max_by(A, &V)", "min_by(R, &n)", "max_by(R, &n)", "max_by(T, &@)",
        "V.to_string(@)", "N", "S", "A", "O",
    ],
    "N": [
        "abs(N)", "ceil(N)", "floor(N)", "sum(L)", "avg(L)", "min(L)", "max(L)", "length(S)",
        "length(V)", "to_number(S)", "to_number(V)", "L[I]", "abs(V)",
    ],
    "S": [
        "to_string(V)", "to_string(N)", "type(V)", "reverse(S)", "join(S, T)", "join(S, A)",
        "min(T)", "max(T)", "T[I]",
    ],
    "A": [
        "A[]", "V[]", "A[*]", "V[*]", "A[].K", "A[*].K", "A[*][I]", "A[*].K[I]", "A[?V]",
        "A[?V].K", "A[?K == V]", "L[?@ > N]", "A[I:I]", "V[I:]", "A[:I].K", "A[::I]", "A[I:I:I]",
        "A[ ]", "O.*", "V.*", "O.*.K", "*", "*.K", "[]", "[*]", "[V, V]", "V.[V]",
        "A[*].[V, V][I]", "A[].{K: V}.K", "A[*].type(@)", "to_array(V)", "reverse(A)",
        "values(O)", "map(&V, A)", "sort_by(A, &V)", "sort(V)", "L", "T",
    ],
    "L": ["[N, N]", "[N, N, N]", "sort(L)", "map(&length(@), T)", "L[I:]", "sort_by(R, &n)[].n"],
    "T": ["[S, S]", "sort(T)", "keys(O)", "map(&to_string(@), A)", "sort_by(R, &n)[*].type(n)"],
    "R": ["map(&{n: @}, L)", "map(&{n: @}, T)", "[{n: N, k: S}, {n: N}]", "os"],
    "O": ["{K: V}", "{K: V, K: V}", "V.{K: V}", "merge(O, O)", "merge(V)", "merge()"],
}  # fmt: skip
FIELDS = {
    "V": [*KEYS, *KEYS, "@", "missing", "true"],
    "N": ["n", "m"],
    "S": ["s", "t"],
    "A": ["xs", "os", *KEYS],
    "L": ["ns"],
    "T": ["ts"],
    "R": ["os", "ns[*].{n: @}"],
    "O": ["o", "@", "os[0]"],
}
POSITIONS = ["0", "0", "1", "1", "2", "-1", "-1", "-2", "9", "-9"]


def make_value(rng: random.Random, kind: str, depth: int = 2) -> str:
    """Its JSON text."""
    if kind == "V":
        kind = rng.choice("NSS-" + "AAOO" * (depth > 0))
    if kind == "O":
        members = [f'"{k}":{make_value(rng, "V", depth - 1)}' for k in KEYS if rng.random() < 0.8]
        return "{" + ",".join(members) + "}"
    if item := {"A": "V", "L": "N", "T": "S", "R": "O"}.get(kind):
        return (
            "[" + ",".join(make_value(rng, item, depth - 1) for _ in range(rng.randrange(5))) + "]"
        )
    if kind == "S":
        return json.dumps(rng.choice(TEXTS), ensure_ascii=rng.random() < 0.2)
    # Half the numbers are plain, so that a rare one does not hide all else behind its warning.
    numbers = NUMBERS if rng.random() < 0.5 else NUMBERS[:15]
    return rng.choice(numbers if kind == "N" else ["null", "null", "true", "false"])


def make_record(rng: random.Random, number: int) -> str:
    kinds = dict.fromkeys(KEYS, "V") | {"n": "N", "m": "N", "s": "S", "t": "S", "o": "O"}
    kinds |= {"xs": "A", "os": "R", "ns": "L", "ts": "T"}
    members = [f'"{k}":{make_value(rng, kind)}' for k, kind in kinds.items() if rng.random() < 0.95]
    return "{" + ",".join([f'"id":{number}', *members]) + "}"


def make_literal(rng: random.Random, kind: str) -> str:
    if kind == "S" and rng.random() < 0.7:
        return "'" + re.sub(r"(['\\])", r"\\\1", rng.choice(TEXTS)) + "'"
    return "`" + make_value(rng, kind, 1).replace("`", "\\`") + "`"


def make_expression(rng: random.Random, kind: str = "V", depth: int = 3) -> str:
    if kind == "K":
        return rng.choice([*KEYS, '"a"', '"\\u0062"'])
    if kind == "I":
        return rng.choice(POSITIONS) if rng.random() < 0.99 else rng.choice(["01", "2147483648"])
    if depth == 0:
        return make_literal(rng, kind) if rng.random() < 0.2 else rng.choice(FIELDS[kind])
    if kind == "V" and rng.random() < 0.5:
        kind = rng.choice("NSAAAOLT")
    return re.sub(
        r"\b[VNSALTORKI]\b",
        lambda hole: make_expression(rng, hole[0], rng.randrange(depth)),
        rng.choice(FORMS[kind]),
    )
