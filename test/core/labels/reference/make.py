"""Writes the reference tables, and what statsmodels and krippendorff make of them, beside this file.

pip install statsmodels krippendorff && python make.py && npm run format
"""

import csv
import json
import random
import warnings
from collections import Counter
from importlib.metadata import version
from itertools import combinations
from pathlib import Path

import krippendorff
import numpy as np
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

HERE = Path(__file__).parent

# Items, annotators, the categories' weights, how often a rater gives the item's own category, and how often none.
TABLES = {
    "complete": (30, 3, [5, 4, 3, 2, 1], 0.8, 0),
    "two-raters": (25, 2, [1, 1, 1], 0.6, 0),
    "skewed": (30, 4, [12, 1], 0.7, 0),
    "chance": (12, 3, [1, 1, 1, 1], 0, 0),
    "perfect": (6, 3, [1, 1, 1], 1, 0),
    "missing": (30, 4, [4, 3, 2, 1], 0.75, 0.15),
    "sparse": (30, 6, [1, 1, 1], 0.7, 0.6),
    "single-category": (5, 3, [1], 1, 0),
}


def draw(name, items, annotators, weights, skill, missing):
    """A row for each item and a column for each annotator, with NaN for a missing rating."""
    rng = random.Random(name)

    def category():
        return rng.choices(range(len(weights)), weights)[0]

    def rating(own):
        if rng.random() < missing:
            return np.nan
        return own if rng.random() < skill else category()

    return np.array([[rating(own) for _ in range(annotators)] for own in [category() for _ in range(items)]], float)


def defined(value):
    return float(value) if np.isfinite(value) else None


def fleiss(table):
    """statsmodels needs the same number of ratings for each item: it gets the items with the commonest number."""
    rows = [row[~np.isnan(row)] for row in table]
    sizes = Counter(len(row) for row in rows if len(row) > 1)
    size = max(sizes, key=lambda each: (sizes[each], each))
    return defined(fleiss_kappa(aggregate_raters([row for row in rows if len(row) == size])[0]))


def alpha(table):
    try:
        return defined(krippendorff.alpha(table.T, level_of_measurement="nominal"))
    except ValueError:  # It refuses a single category.
        return None


def cohen(table):
    size = int(np.nanmax(table)) + 1
    for a, b in combinations(range(table.shape[1]), 2):
        counts = np.zeros((size, size))
        for row in table:
            if not np.isnan(row[[a, b]]).any():
                counts[int(row[a]), int(row[b])] += 1
        if counts.any():
            yield f"r{a} r{b}", defined(cohens_kappa(counts, return_results=False))


warnings.simplefilter("ignore", RuntimeWarning)
figures = {}
for name, design in TABLES.items():
    table = draw(name, *design)
    with open(HERE / f"{name}.csv", "w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["item", "annotator", "label"])
        writer.writerows([f"i{i}", f"r{r}", f"c{int(c)}"] for (i, r), c in np.ndenumerate(table) if not np.isnan(c))
    figures[name] = {"fleiss": fleiss(table), "krippendorff": alpha(table), "cohen": dict(cohen(table))}

versions = {package: version(package) for package in ["statsmodels", "krippendorff"]}
(HERE / "figures.json").write_text(json.dumps({"versions": versions, "figures": figures}, indent=2) + "\n")
