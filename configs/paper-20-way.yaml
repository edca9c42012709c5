description: MAML's published budget for 20-way Omniglot.
extends: paper
suite: omniglot
ways: 20
parameters:
  maml: {tasks_per_step: 16, inner_lr: 0.1, inner_steps: 5, test_steps: 5, train_queries: 20}
