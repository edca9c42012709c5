"""Meta-training of torch networks."""
