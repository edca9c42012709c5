import itertools
import math

import pytest
import torch

from benchmark.models.mvsa import Attention
from benchmark.models.packing import Layout, pack, unpack


def by_the_equations(layer, z):
    """Eqs. 2, 3 and 5 for one task (N, V, H), a cell at a time. Eq. 4 is Eq. 3 transposed."""
    items, length, width = z.shape
    output = torch.zeros_like(z)
    for head, n, m in itertools.product(range(len(layer.query)), range(items), range(length)):
        q, k, v = (z @ weight[head].T for weight in (layer.query, layer.key, layer.value))
        logits = [q[n].flatten() @ k[other].flatten() for other in range(items)]
        weights = torch.softmax(torch.stack(logits) / math.sqrt(length * width), 0)
        output[n, m] += layer.output[head] @ sum(w * v[other, m] for other, w in enumerate(weights))
    return output


@pytest.mark.parametrize("across", ["rows", "variables", "variables of a row"])
@pytest.mark.parametrize("heads", [1, 3])
def test_attention_equals_a_direct_loop_over_the_equations(across, heads):
    torch.manual_seed(0)
    layer = Attention(6, heads, across).double().requires_grad_(False)
    z = 3 * torch.randn(2, 4, 5, 6).double()
    expected = {
        "rows": lambda: by_the_equations(layer, z[1]),
        "variables": lambda: by_the_equations(layer, z[1].transpose(0, 1)).transpose(0, 1),
        "variables of a row": lambda: torch.stack(
            [by_the_equations(layer, row[:, None])[:, 0] for row in z[1]]
        ),
    }[across]()
    other = torch.randn(1, 2, 3, 6).double()
    shapes = [other.shape[:3], z.shape[:3]]
    cells = layer(pack([other, z]), Layout(shapes, z.device))
    torch.testing.assert_close(unpack(cells, shapes)[1][1], expected)
