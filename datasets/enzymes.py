"""Protein graphs in six classes (Borgwardt et al. 2005, from TUDataset); downloaded once."""

import itertools
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from benchmark.data.graphs import MOST_EDGES, NODE_FEATURES, require_graph_library
from benchmark.data.remote.downloads import Remote, cache_dir, reading
from benchmark.data.sources import Classes
from benchmark.data.table import Array, SeededSuite, Sides, Suite
from benchmark.errors import BenchError

ARCHIVE = Remote(
    "https://www.chrsmrrs.com/graphkerneldatasets/ENZYMES.zip",
    "sha256:13d832eb6ffa084192daf6e5750250028a18437ee692c38d29a10cd60e18aaf4",
)
NODE_TYPES = 3
VALIDATION_EVERY = 4  # six classes leave none to spare, so graphs of the training classes serve


def fetch(data_dir: Path) -> Path:
    return ARCHIVE.fetch(data_dir / "enzymes").parent


def read_graphs(path: Path) -> tuple[Array, Array]:
    """Flat graphs and their classes. Node attributes are standardised, which needs no labels."""
    with reading(path), ZipFile(path) as archive:

        def column(name: str, dtype: type = int) -> Array:
            return np.loadtxt(archive.open(f"ENZYMES/ENZYMES_{name}.txt"), dtype, delimiter=",")

        edges, owner, labels = column("A"), column("graph_indicator") - 1, column("graph_labels")
        attributes = column("node_attributes", float)
        attributes = (attributes - attributes.mean(0)) / attributes.std(0).clip(1e-12)
        nodes = np.hstack([np.eye(NODE_TYPES)[column("node_labels") - 1], attributes])
        rows = np.zeros(
            (len(labels), 2 * MOST_EDGES + np.bincount(owner).max() * NODE_FEATURES), np.float32
        )
        for graph, row in enumerate(rows):
            members = np.flatnonzero(owner == graph)
            own = (edges[owner[edges[:, 0] - 1] == graph] - members[0]).ravel()
            row[: 2 * MOST_EDGES][: len(own)] = own
            row[2 * MOST_EDGES :][: len(members) * NODE_FEATURES] = nodes[members].ravel()
    return rows, labels


def load(data_dir: Path | None, seed: int) -> Suite:
    require_graph_library("enzymes")
    folder = data_dir / "enzymes" if data_dir else fetch(cache_dir())
    graphs, labels = read_graphs(folder / ARCHIVE.name)
    classes = np.unique(labels)
    spared = np.arange(len(labels)) % VALIDATION_EVERY == 0

    def pool(name: str, rows: Array, ways: int) -> list[Classes]:
        names, y = np.unique(labels[rows], return_inverse=True)
        return [Classes(name=f"{name} {'+'.join(map(str, names))}", X=graphs[rows], y=y, ways=ways)]

    @cache
    def holding_out(tested: tuple[int, ...]) -> Sides:
        test, ways = np.isin(labels, tested), len(tested)
        return (
            pool("training classes", ~test & ~spared, ways),
            pool("validation classes", ~test & spared, ways),
            pool("classes", test, ways),
        )

    def sides(split: int, ways: int | None) -> Sides:
        """The splits go through every choice of test classes in turn."""
        if 2 * (ways := ways or 2) > len(classes):
            raise BenchError(
                f"--ways {ways} leaves too few of the {len(classes)} classes to train on."
            )
        choices = np.random.default_rng(seed).permutation(
            list(itertools.combinations(classes, ways))
        )
        return holding_out(tuple(choices[split % len(choices)]))

    return SeededSuite(name="enzymes", kind="graph", contents=f"{len(labels)} graphs", sides=sides)
