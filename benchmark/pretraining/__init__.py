"""Training Unrolled: made-up tables, mixed batches, and the weights that ship."""
