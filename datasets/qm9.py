"""Small molecules, a task for each of 12 properties (Ramakrishnan et al. 2014); downloaded once."""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from benchmark.data.graphs import ELEMENTS, MOST_ATOMS, require_graph_library
from benchmark.data.remote.downloads import Remote, cache_dir, reading
from benchmark.data.sources import Examples
from benchmark.data.table import Array, SeededSuite, Sides, Suite
from benchmark.storage import write_atomically

#: The qm9pack repository, by the data set's first author.
BASE = (
    "https://raw.githubusercontent.com/raghurama123/qm9pack/"
    "e31f705f8be8b06cdb148f9094a4816ef70d2601/qm9pack/data"
)
PARTS = [
    Remote(f"{BASE}/qm9_part{number}.csv", f"sha256:{digest}")
    for number, digest in enumerate(
        [
            "19f0a5d595462d52cd82eef3370f3e9eb55a1f52cb14985657200349568deff3",
            "2bca113fdc0b28a13563c80ed9b240e934f3da6c64c64fe74ddb4f0f36036e61",
            "9c5efb5733d2af149db8d95d36ff198b4ffed12d9f7b344220a1e5877d5c6a43",
        ],
        start=1,
    )
]
#: By upstream name. The rotational constants are left out: a few outliers make their variance.
PROPERTIES = {
    "Dipole_debye": "mu",
    "Polarizability_bohr3": "alpha",
    "HOMO_au": "homo",
    "LUMO_au": "lumo",
    "HOMO_LUMO_gap_au": "gap",
    "R2_bohr2": "r2",
    "ZPVE_au": "zpve",
    "InternalEnergy_0K_au": "u0",
    "InternalEnergy_298K_au": "u298",
    "Enthalphy_298K_au": "h298",
    "GibbsFreeEnergy_298K_au": "g298",
    "Heatcapacity_Cv_cal_mol_K": "cv",
}
#: Near-copies are held out together.
FAMILIES = [
    *([name] for name in ("mu", "alpha", "r2", "zpve", "cv")),
    ["homo", "lumo", "gap"],
    ["u0", "u298", "h298", "g298"],
]
CUTS = np.array([0.8, 0.9])  # of the molecules: to train on, to stop training by, to test
UNIT = 1e-3


def convert(path: Path) -> pd.DataFrame:
    """One upstream file, in the layout of qm9.parquet."""
    frame = pd.read_csv(path, usecols=["Elements", "XYZ_Ang", *PROPERTIES]).rename(
        columns=PROPERTIES
    )
    elements = [[ELEMENTS[e] for e in re.findall(r"\w+", text)] for text in frame.pop("Elements")]
    positions = [np.ravel(json.loads(text)) / UNIT for text in frame.pop("XYZ_Ang")]
    return frame.assign(
        z=elements, pos_milliangstrom=[p.round().astype(np.int16) for p in positions]
    )


def fetch(data_dir: Path) -> Path:
    path = data_dir / "qm9" / "qm9.parquet"
    if not path.exists():
        frame = pd.concat(convert(part.fetch(cache_dir() / "qm9")) for part in PARTS)
        write_atomically(path, frame.to_parquet(index=False))
    return path.parent


def read_molecules(path: Path) -> tuple[Array, pd.DataFrame]:
    """Flat molecules in thousandths, and their properties standardised over all of them."""
    with reading(path):
        table = pq.read_table(path)
        numbers, positions = (table[name].combine_chunks() for name in ("z", "pos_milliangstrom"))
        present = np.arange(MOST_ATOMS) < numbers.value_lengths().to_numpy()[:, None]
        atoms = np.zeros((*present.shape, 4), np.int16)
        element = np.searchsorted(list(ELEMENTS.values()), numbers.flatten().to_numpy()) + 1
        atoms[present, 0] = element * round(1 / UNIT)
        atoms[present, 1:] = positions.flatten().to_numpy().reshape(-1, 3)
        values = table.select(list(PROPERTIES.values())).to_pandas().astype(float)
    return atoms.reshape(len(atoms), -1), (values - values.mean()) / values.std(ddof=0)


def load(data_dir: Path | None, seed: int) -> Suite:
    require_graph_library("qm9")
    folder = data_dir / "qm9" if data_dir else fetch(cache_dir())
    molecules, values = read_molecules(folder / "qm9.parquet")
    rng = np.random.default_rng(seed)
    parts = np.split(rng.permutation(len(molecules)), (CUTS * len(molecules)).astype(int))
    pools = [molecules[rows] for rows in parts]
    order = [FAMILIES[index] for index in rng.permutation(len(FAMILIES))]

    @cache
    def task(name: str, side: int) -> Examples:
        y = values[name].to_numpy(np.float32)[parts[side]]
        return Examples(
            name=name + (" (train)", " (validation)", "")[side], X=pools[side], y=y, unit=UNIT
        )

    def sides(split: int, ways: int | None) -> Sides:
        """Each family of properties is tested in turn, and the next one validates."""
        test, validation, *train = order[split % len(order) :] + order[: split % len(order)]
        return (
            [task(name, 0) for family in train for name in family],
            [task(name, 1) for name in validation],
            [task(name, 2) for name in test],
        )

    return SeededSuite(
        name="qm9", kind="molecule", contents=f"{len(molecules):,} molecules", sides=sides
    )
