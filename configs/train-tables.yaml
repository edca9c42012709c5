description: The paper's Figure 4, error against the number of meta-training tables.
suite: ctr23
methods:
  - ours[train_tables=1]
  - ours[train_tables=2]
  - ours[train_tables=5]
  - ours[train_tables=10]
  - ours
  - scaled
