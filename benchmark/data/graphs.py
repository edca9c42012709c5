"""How a graph is laid out as one flat row, padded with zeros.

graph:     MOST_EDGES pairs of node numbers from 1, then NODE_FEATURES numbers for each node
molecule:  for each atom, its place in ELEMENTS from 1, then x, y and z in angstroms
"""

from importlib.util import find_spec

from benchmark.errors import BenchError

MOST_EDGES, NODE_FEATURES = 300, 21

MOST_ATOMS = 29
ELEMENTS = {"H": 1, "C": 6, "N": 7, "O": 8, "F": 9}
#: Two atoms are bonded when they are closer than their covalent radii and the slack together.
RADII, BOND_SLACK = (0.31, 0.76, 0.71, 0.66, 0.57), 0.2


def require_graph_library(suite: str) -> None:
    if not find_spec("torch_geometric"):
        raise BenchError(
            f"{suite} needs PyTorch Geometric. In a clone of fewbench, run: pip install '.[graphs]'"
        )
