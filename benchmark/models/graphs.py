"""Graph networks: convolutional, attentional and equivariant message passing.

Graphs arrive as the flat rows that `benchmark.data.graphs` describes.
"""

from typing import Literal

import torch
from torch import Tensor, nn
from torch_geometric.nn import GATConv, GCNConv, MessagePassing, global_add_pool, global_mean_pool

from benchmark.data.graphs import BOND_SLACK, ELEMENTS, MOST_EDGES, NODE_FEATURES, RADII
from benchmark.models.layers import feed_forward

Flavour = Literal["convolution", "attention", "equivariant"]
TYPICAL_ATOMS = 18


class EquivariantLayer(MessagePassing):
    """EGNN (Satorras, Hoogeboom and Welling 2021). Messages see only distances, so features are
    invariant, and positions move with the molecule, under rotation and translation."""

    def __init__(self, width: int) -> None:
        super().__init__(aggr="sum")
        self.edge = nn.Sequential(feed_forward(2 * width + 1, width, width, 2), nn.SiLU())
        self.node = feed_forward(2 * width, width, width, 2)
        self.pull = nn.Linear(width, 1)

    def forward(self, h: Tensor, edges: Tensor, position: Tensor) -> tuple[Tensor, Tensor]:
        messages, moves = self.propagate(edges, h=h, position=position).split(h.shape[1], 1)
        return self.node(torch.cat([h, messages], 1)), position + moves

    def message(self, h_i: Tensor, h_j: Tensor, position_i: Tensor, position_j: Tensor) -> Tensor:
        offset = position_i - position_j  # (edges, 3)
        message = self.edge(torch.cat([h_i, h_j, offset.square().sum(1, keepdim=True)], 1))
        return torch.cat([message, 0.1 * offset * self.pull(message).tanh()], 1)


def unpack_molecules(rows: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Atoms' features, positions and molecule numbers, and bonds by the distance rule."""
    atoms = rows.unflatten(1, (-1, 4))  # (molecules, atoms, 4)
    element, position = atoms[..., 0].round().long(), atoms[..., 1:]
    present = element > 0
    radius = rows.new_tensor([0.0, *RADII])[element]
    distance = (position[:, :, None] - position[:, None]).norm(dim=3)
    bonded = (distance < radius[:, :, None] + radius[:, None] + BOND_SLACK) & (distance > 0)
    molecule, first, second = (bonded & present[:, :, None] & present[:, None]).nonzero().T
    number = present.flatten().cumsum(0).view_as(present) - 1
    edges = torch.stack([number[molecule, first], number[molecule, second]])
    features = nn.functional.one_hot(element[present] - 1, len(ELEMENTS)).to(rows.dtype)
    return features, edges, present.nonzero()[:, 0], position[present]


def unpack_graphs(rows: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
    ends = rows[:, : 2 * MOST_EDGES].unflatten(1, (MOST_EDGES, 2)).long()  # from 1; 0 pads
    nodes = rows[:, 2 * MOST_EDGES :].unflatten(1, (-1, NODE_FEATURES))
    present = nodes.any(2)
    sizes = present.sum(1)
    edges = (ends - 1 + (sizes.cumsum(0) - sizes)[:, None, None])[ends[..., 0] > 0].T
    return nodes[present], edges, present.nonzero()[:, 0], None


class GraphEncoder(nn.Module):
    """Flat graphs (..., M) -> (..., H)."""

    one_task_at_a_time = True  # vmap cannot take graphs of different sizes

    def __init__(self, flavour: Flavour, width: int, layers: int, *, molecules: bool) -> None:
        super().__init__()
        self.molecules = molecules
        self.embed = nn.Linear(len(ELEMENTS) if molecules else NODE_FEATURES, width)
        make = {
            "convolution": lambda: GCNConv(width, width),
            "attention": lambda: GATConv(width, width),
            "equivariant": lambda: EquivariantLayer(width),
        }[flavour]
        self.layers = nn.ModuleList(make() for _ in range(layers))

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2)
        h, edges, graph, position = (unpack_molecules if self.molecules else unpack_graphs)(rows)
        h = self.embed(h)  # (nodes, H)
        for layer in self.layers:
            if isinstance(layer, EquivariantLayer):
                update, position = layer(h, edges, position)
            else:
                update = layer(h, edges)
            h = h + nn.functional.silu(update)
        if self.molecules:  # a sum, since most of their properties grow with their size
            pooled = global_add_pool(h, graph, len(rows)) / TYPICAL_ATOMS
        else:
            pooled = global_mean_pool(h, graph, len(rows))
        return pooled.unflatten(0, x.shape[:-1])
