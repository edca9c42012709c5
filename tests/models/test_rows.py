import pytest
import torch

from benchmark import BenchError
from benchmark.models.rows import RowEncoder


def test_attention_that_would_fill_the_memory_is_refused():
    encoder = RowEncoder(width=2, layers=1, heads=2, depth=1, pooled=True)
    assert encoder(torch.zeros(2, 1000)).shape == (2, 2)
    with pytest.raises(BenchError, match="1,000 features in 300 rows"):
        encoder(torch.zeros(300, 1000))
