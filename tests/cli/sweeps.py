"""What the tests of sweeps share."""

import csv

import numpy as np

PROBE = {"name": "a", "mass": 10, "inertia": [2, 3, 4]}
INSTANT = {"duration": 0, "bodies": [PROBE]}


class Table:
    """A runs.csv. A column is an array, with NaN for an empty field."""

    def __init__(self, path):
        with open(path, newline="") as file:
            self.rows = list(csv.DictReader(file))

    def __getitem__(self, name):
        return np.array([float(row[name] or "nan") for row in self.rows])

    def stack(self, prefix, endings):
        return np.column_stack([self[prefix + ending] for ending in endings])


def sweep(berth, scenario, *arguments):
    berth("sweep", berth.write(scenario), "--out", "out", *arguments)
    return Table(berth.folder / "out/runs.csv")
