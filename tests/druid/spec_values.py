# SPDX-License-Identifier: MIT
"""Values for the records of generated specs, from the ordinary to the awkward."""

from random import Random
from typing import Any

WORDS = [
    "a",
    "b",
    "apple",
    "Apple",
    "BANANA",
    "a b",
    " a",
    "x10",
    "x9",
    "x09",
    "ß",
    "İ",
    "é",
    "😀",
    "\uff5e",
]
WORDS += [
    "",
    "null",
    "true",
    "TRUE",
    "false",
    "it's",
    'say "a"',
    "a,b",
    "50%",
    "a_b",
    "a\\b",
    "1.2.3",
]
WHOLE = [0, 1, -1, 2, 3, 5, 7, 10, 12, 100, 2**31, 2**53 + 1, 2**63 - 1, -(2**63), 16777217]
REAL = [0.0, -0.0, 0.1, 1.0, 2.5, 3.0, 3.9, -2.5, 1e7, 1e-4, 123456.789, 1e15]
WHOLE_TEXTS = [
    "0",
    "1",
    "3",
    "-1",
    "5",
    "10",
    "007",
    "+5",
    "3.0",
    "1e3",
    "9223372036854775807",
    "-0",
]
REAL_TEXTS = [
    "2.5",
    "3.9",
    ".5",
    "5.",
    "-0.0",
    "1e-2",
    "1.50",
    "NaN",
    "-Infinity",
    "1.5f",
    "2d",
    "0x1p3",
]
# What one numeric column or another does not take.
MISFITS: list[Any] = [
    " 5",
    "5 ",
    "1,000",
    "1,5",
    "n/a",
    "0x10",
    "1_0",
    "9223372036854775808",
    "--1",
]
MISFITS += [True, False, 1e30, 2**64, [1], [1, 2], [], {"k": 1}, "3.9", "NaN", " "]
LISTS: list[Any] = [
    [],
    [None],
    ["a"],
    ["b", "a"],
    ["a", "b"],
    ["a", "a", "b"],
    ["x", None],
    [3, 10],
    [3],
]
LISTS += [[1, 2.5], [1, "a"], [True, False], ["", "a"], ["\uff5e", "😀"], [None, None], [True, "a"]]
NESTED: list[Any] = [
    {},
    {"k": 1},
    {"k": [1.0, True], "s": None},
    [[1], [2, 3]],
    [{"k": "v"}],
    [1, [2]],
]


def anything(rng: Random) -> Any:
    pools: list[list[Any]] = [WORDS, WHOLE, REAL, WHOLE_TEXTS, REAL_TEXTS, LISTS, NESTED]
    pools += [[None], [True, False], [2**64, 1e30, 1e-320]]
    return rng.choice(rng.choices(pools, [8, 5, 4, 4, 3, 4, 1, 3, 2, 0.5])[0])


def scalar(rng: Random) -> Any:
    pools: list[list[Any]] = [WORDS, WHOLE, REAL, WHOLE_TEXTS, REAL_TEXTS, [True]]
    return rng.choice(rng.choices(pools, [6, 4, 3, 4, 2, 0.3])[0])


def number(rng: Random, *, is_whole: bool) -> Any:
    """One in two hundred is a misfit."""
    pools: list[list[Any]] = [WHOLE, REAL, WHOLE_TEXTS, REAL_TEXTS, [None, ""], MISFITS]
    return rng.choice(rng.choices(pools, [8, 4, 4, 0 if is_whole else 2, 2, 0.1])[0])


# Around midnight, the turn of a year, a leap day, and changes of the clocks in Berlin, New York,
# São Paulo and Lord Howe.
MOMENTS = [1711846800000, 1729990800000, 1710054000000, 1730613600000, 1541300400000, 1712415600000]
MOMENTS += [1704067200000, 1709164800000, 1735516800000, 0, -86400000 * 400]
NUDGES = [0, 1, -1, 1800000, -1800000, 3600000, -3600000, 86399999, 45296789, -86400000 * 3]

DATES = [
    "2024-03-31",
    "2024-3-1",
    "2024-02-29",
    "2023-02-29",
    "2024-03",
    "2024",
    "20240331",
    "0001-01-01",
]
DATES += [
    "2024-W13-7",
    "2024-091",
    "24-03-31",
    "1969-12-31",
    "31/03/2024",
    "2024-13-01",
    "2024/03/31",
]
CLOCKS = [
    "02:30:00",
    "02:30",
    "02",
    "2:3:4",
    "23:59:59.999",
    "23:59:59.9999999",
    "24:00:00",
    "02:30:60",
]
CLOCKS += ["02:30:00,5", "02.5", "02:30.25", "023000", "", "02:30:00."]
OFFSETS = [
    "",
    "",
    "",
    "Z",
    "Z",
    "z",
    "+02:00",
    "-0530",
    "+02",
    "+14:00",
    "-00:00",
    "+02:00:30",
    " +02:00",
]
OFFSETS += [" UTC", " GMT", " Z", "+2", "[UTC]"]
COUNTS: list[Any] = [
    1711846800,
    1711846800123,
    1711846800.5,
    -1,
    -1500,
    0,
    999,
    20240331,
    1.7118468e9,
]
COUNTS += ["1711846800", " 1711846800", '"1711846800"', "+1500", "-1500", "1711846800.5", "1e9"]
NO_TIMES: list[Any] = [None, "", " ", "soon", True, [], ["2024-03-31"], {}, "T02:30", '"']
PATTERNS: dict[str, list[Any]] = {
    "yyyy-MM-dd HH:mm:ss": [
        "2024-03-31 02:30:00",
        "2024-3-1 2:3:4",
        "2024-03-31 02:30",
        " 2024-03-31 02:30:00 ",
    ],
    "dd/MM/yyyy": ["31/03/2024", "1/3/24", "31/02/2024", '"31/03/2024"', "31/03/2024 "],
    "yyyyMMdd": ["20240331", 20240331, "2024331", 20240331.0],
    "MM/dd/yy h:mm a": [
        "03/31/24 2:30 PM",
        "3/31/99 12:00 am",
        "03/31/2024 2:30 PM",
        "03/31/24 14:30 PM",
    ],
    "dd/MMM/yyyy:HH:mm:ss Z": [
        "31/Mar/2024:02:30:00 +0200",
        "31/march/2024:02:30:00 Z",
        "31/MAR/2024:02:30:00 -05:30",
    ],
    "yyyy-MM-dd'T'HH:mm:ss.SSSZZ": [
        "2024-03-31T02:30:00.5+02:00",
        "2024-03-31T02:30:00.123456Z",
        "2024-03-31t02:30:00.123Z",
    ],
    "yyyy-MM-dd HH:mm:ss.SSSSSS": ["2024-03-31 02:30:00.123456", "1969-12-31 23:59:59.9999"],
    "yyyy-MM-dd HH:mm ZZZ": [
        "2024-03-31 02:30 Europe/Berlin",
        "2024-10-27 02:30 Europe/Berlin",
        "2024-03-31 02:30 UTC",
    ],
    "EEE, d MMM yyyy HH:mm:ss z": [
        "Sun, 31 Mar 2024 02:30:00 GMT",
        "Mon, 31 Mar 2024 02:30:00 PST",
        "Sun, 31 Mar 2024 02:30:00 CET",
    ],
    "YYYY-MM-DD": ["2024-03-31", "2024-12-01"],
    "xxxx-'W'ww-e": ["2024-W13-7", "2025-W01-1"],
    "HH:mm": ["02:30", "24:00"],
    "yyyy-MM": ["2024-03", "2024-3"],
}


def moment(rng: Random) -> int:
    return rng.choice(MOMENTS) + rng.choice(NUDGES)


def iso_text(rng: Random) -> str:
    text = rng.choice(DATES[:3] if rng.random() < 0.7 else DATES)
    if rng.random() < 0.75:
        clock = rng.choice(CLOCKS[:2] if rng.random() < 0.5 else CLOCKS)
        text += rng.choice("TTT  t") + clock + rng.choice(OFFSETS)
    if rng.random() < 0.003:
        text += rng.choice([" PST", " CET", " Europe/Berlin", " EST", " CEST"])
    return rng.choices(["{}", " {} ", '"{}"'], [12, 1, 1])[0].format(text)


def time_in(rng: Random, form: str) -> Any:
    """Mostly of that format."""
    if rng.random() < 0.12:
        return rng.choice(NO_TIMES)
    if form in PATTERNS:
        return rng.choice(PATTERNS[form])
    if form in ("auto", "iso") and rng.random() < 0.8:
        return iso_text(rng)
    if form in ("micro", "nano") and rng.random() < 0.5:
        return moment(rng) * 1000 ** (1 + (form == "nano")) + rng.choice([0, 999, -1])
    # In milliseconds, or as a year, these would lie past 9999.
    late = {"posix": [1711846800123], "ruby": [1711846800123], "iso": [20240331]}.get(form, [])
    return rng.choice([count for count in COUNTS if count not in late or rng.random() < 0.03])
