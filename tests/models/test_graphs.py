import pytest
import torch
from scipy.spatial.transform import Rotation

from benchmark.data.graphs import MOST_EDGES, NODE_FEATURES
from benchmark.models.graphs import GraphEncoder, unpack_graphs, unpack_molecules

#: Water and hydrogen cyanide, each with one padding atom.
MOLECULES = torch.tensor(
    [
        [[4, 0, 0, 0], [1, 0.96, 0, 0], [1, -0.24, 0.93, 0], [0, 0, 0, 0]],
        [[1, -1.06, 0, 0], [2, 0, 0, 0], [3, 1.16, 0, 0], [0, 0, 0, 0]],
    ]
).double()


def test_the_distance_rule_finds_the_known_bonds():
    _, edges, molecule, _ = unpack_molecules(MOLECULES.flatten(1))
    assert {tuple(sorted(edge)) for edge in edges.T.tolist()} == {(0, 1), (0, 2), (3, 4), (4, 5)}
    assert molecule.tolist() == [0, 0, 0, 1, 1, 1]


def test_edges_are_renumbered_across_a_batch():
    rows = torch.zeros(2, 2 * MOST_EDGES + 3 * NODE_FEATURES)
    rows[0, :2], rows[1, :2] = torch.tensor([1.0, 2]), torch.tensor([3.0, 1])
    rows[0, 2 * MOST_EDGES : -NODE_FEATURES] = rows[1, 2 * MOST_EDGES :] = 1
    _, edges, graph, _ = unpack_graphs(rows)
    assert (edges.T.tolist(), graph.tolist()) == ([[0, 1], [4, 2]], [0, 0, 1, 1, 1])


@pytest.mark.parametrize("flavour", ["convolution", "attention", "equivariant"])
def test_invariant_to_rotation_translation_and_atom_order(flavour):
    torch.manual_seed(0)
    encoder = GraphEncoder(flavour, 8, 3, molecules=True).double()
    moved, stretched = MOLECULES[:, [2, 0, 3, 1]], MOLECULES.clone()
    moved[..., 1:] = moved[..., 1:] @ torch.tensor(Rotation.random(rng=0).as_matrix()) + 3
    stretched[..., 1:] *= 1.05
    original = encoder(MOLECULES.flatten(1))
    torch.testing.assert_close(encoder(moved.flatten(1)), original)
    torch.testing.assert_close(encoder(MOLECULES[1:].flatten(1)), original[1:])
    sees_geometry = not torch.allclose(encoder(stretched.flatten(1)), original)
    assert sees_geometry == (flavour == "equivariant")
