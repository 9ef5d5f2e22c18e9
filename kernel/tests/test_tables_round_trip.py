"""Random tables, saved in random dialects, come back as they were."""

import csv
import gzip
import io
import random

import pandas as pd
import pytest
from kernel.tests.tables_support import read

SEEDS = range(150)
NAMES = ["id", "Region", "net weight", "Price (EUR)", "count", "when", "Code", "x_1", "remark"]
WORDS = {
    "utf-8": ["Zoë", "東京", "plain"],
    "utf-8-sig": ["Łódź", "plain"],
    "utf-16": ["Москва", "plain"],
    "utf-16-le": ["Zürich", "plain"],
    "utf-32": ["서울", "plain"],
    "cp1252": ["Zürich", "Besançon", "Málaga"],
    "cp1251": ["Москва", "Казань", "Самара"],
    "cp932": ["東京都", "さいたま市", "大阪府"],
}
AWKWARD = ["a, b", "a; b", 'say "hi"', "two\nlines", "it's", "a|b", "#7 bolt", "C:\\temp"]


def number(value, decimal, thousands):
    return f"{value:,}".translate({ord(","): thousands, ord("."): decimal})


def random_column(rng, height, words, decimal, thousands):
    """The values, and how the file spells them."""
    kind = rng.choice(["whole", "fraction", "text", "code", "date"])
    if kind == "whole":
        values = [rng.randrange(-999, 999) for _ in range(height)]
        return values, list(map(str, values))
    if kind == "fraction":
        values = [rng.randrange(-(10**7), 10**7) + rng.choice([0.5, 0.25]) for _ in range(height)]
        cells = [number(value, decimal, thousands) for value in values]
        gap = rng.randrange(height)
        values[gap], cells[gap] = None, rng.choice(["", "NA", "n/a", "-", ".."])
        return values, cells
    if kind == "date":
        days = [f"2024-{rng.randint(1, 12)}-{rng.randint(13, 28)}" for _ in range(height)]
        values = list(map(pd.Timestamp, days))
        spelling = rng.choice(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y", "%Y-%m-%d %H:%M"])
        return values, [value.strftime(spelling) for value in values]
    if kind == "code":
        values = [f"{rng.randrange(5000):05}" for _ in range(height)]
    else:
        values = [rng.choice(words * 4 + AWKWARD) for _ in range(height)]
        values[: len(words)] = words
    return values, values


def random_file(rng):
    encoding, sep = rng.choice(list(WORDS)), rng.choice(",;\t|")
    decimal, thousands = rng.choice([(".", ""), (".", ","), (",", ""), (",", "."), (".", "'")])
    height, names = rng.randint(3, 25), rng.sample(NAMES, rng.randint(2, 7))
    columns = [random_column(rng, height, WORDS[encoding], decimal, thousands) for _ in names]
    rows = [names, *map(list, zip(*(cells for _, cells in columns)))]
    above = rng.choice([[], [["Quarterly report"], []], [["# made by a logger"], ["# run 4"]]])
    below = rng.choice([[], [[]], [[], ["Source: invented figures"]]])
    if rng.random() < 0.3:
        above, below = ([row + [""] * (len(names) - len(row)) for row in x] for x in (above, below))
    if rng.random() < 0.2:
        rows = [[*row, ""] for row in rows]
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = rng.choice(["\n", "\r\n"])
    writer = csv.writer(text, delimiter=sep, quoting=quoting, lineterminator=ending)
    writer.writerows(above + rows + below)
    content = text.getvalue().encode(encoding)
    expected = {name: values for name, (values, _) in zip(names, columns)}
    return gzip.compress(content) if rng.random() < 0.1 else content, expected


@pytest.mark.parametrize("seed", SEEDS)
def test_a_table_survives_its_dialect(tmp_path, seed):
    content, expected = random_file(random.Random(seed))

    assert read(tmp_path, content).columns == expected
