description: Sized for a laptop, with 20 splits, small networks and one model for all shots.
suite: rdata
methods: [ours, shared, scaled, ridge, mean, zero]
shots: [3, 5, 10]
splits: 20
episodes: 16
queries: 200
target_scale: table
seed: 0
model_per_shots: false
pair_by: table
correction: holm
show: [error]

# A suite's section is laid over the keys above. `other` serves the suites that have none.
suites:
  other:
    parameters: &tuned
      # docs/methods.md says how these were chosen.
      ours: {lr: 0.003, weight_decay: 0.099}
      hyper: {lr: 0.0062, weight_decay: 0.67}
      mlh: {lr: 0.0018, weight_decay: 0.21}
      r2d2: {lr: 0.0014, weight_decay: 0.099, averaging: 0.99}
      mgp: {lr: 0.0018, weight_decay: 0.21, averaging: 0.99}
      basis: {lr: 0.003, weight_decay: 0.099}
      shared: {lr: 0.11}
      # Scoring every step would make a table's meta-test six times as long.
      maml: {lr: 0.017, inner_lr: 0.0033, averaging: 0.98, record_steps: false}
  rdata-multi:
    methods: [ours, alone, shared, scaled, ridge, gb+, mean, zero]
    splits: 5
    parameters: *tuned
  rdata-classify:
    methods: [ours, irls, logistic, ridgeclassifier, centroid, gb+, majority]
    splits: 5
    show: [error, log_loss]
    training: {train_queries: 48, tables_per_step: 8, tasks_per_step: 16, validation_tasks: 16}
    parameters: *tuned
  synthetic:
    shots: [5]
    splits: 10
    pair_by: split
    show: [error, penalties]
    training: {steps: 2000, check_every: 200, validation_tasks: 16}
    parameters:
      ours: {steps: 4000, initial_penalty: 0.3, tables_per_step: 4, tasks_per_step: 32, max_cells: null}
      maml: {steps: 400, record_steps: false}
  sine: &sine
    methods: [maml, fomaml, maml-cosine, reptile, finetune, r2d2, mgp, mean]
    shots: [5]
    splits: 3
    episodes: 500
    queries: 100
    model_per_shots: true
    pair_by: split
    show: [error, steps, shifts]
    training:
      {steps: 30000, check_every: 1000, patience: 30, lr: 1.0e-3, schedule: constant, clip: 0,
       tasks_per_step: 25, tables_per_step: 1, train_queries: 10,
       validation_tasks: 500, validation_queries: 20}
    parameters:
      maml: {inner_steps: 1, test_steps: 10, inner_clip: 300}
      reptile: {inner_steps: 5, test_steps: 10, inner_clip: 300}
      finetune: {test_steps: 10, inner_clip: 300, steps: 3000, check_every: 100}
      r2d2: &closed_form {steps: 5000, check_every: 250, lr: 5.0e-3, schedule: cosine, clip: 1}
      mgp: *closed_form
  sine20: *sine
  omniglot:
    methods: [r2d2, maml, finetune, majority]
    shots: [1]
    splits: 1
    episodes: 500
    queries: 50
    model_per_shots: true
    pair_by: split
    show: [error, steps]
    training:
      {steps: 3000, check_every: 250, lr: 3.0e-3, tasks_per_step: 8, tables_per_step: 1,
       train_queries: 15, validation_tasks: 100, validation_queries: 25, precision: auto}
    parameters:
      maml: {inner_lr: 0.1, inner_steps: 1, test_steps: 3}
      reptile: {inner_lr: 0.03, test_steps: 10, lr: 1.0e-3}
      finetune: {inner_lr: 0.03, test_steps: 10}
      r2d2: &many_ways {train_ways: 60, train_queries: 120, tasks_per_step: 1, steps: 8000}
      mgp: *many_ways
  enzymes:
    methods: [maml, reptile, finetune, r2d2, majority]
    shots: [5]
    splits: 15
    episodes: 50
    queries: 20
    pair_by: split
    show: [error, steps]
    training: {steps: 150, check_every: 30, lr: 2.0e-3, tasks_per_step: 2, tables_per_step: 1, train_queries: 10, validation_tasks: 16, validation_queries: 20}
    parameters:
      maml: {inner_lr: 0.1, inner_steps: 1, test_steps: 5}
      reptile: {inner_lr: 0.1}
      finetune: {inner_lr: 0.1}
  qm9:
    methods:
      - reptile[gnn=convolution]
      - reptile[gnn=attention]
      - reptile[gnn=equivariant]
      - r2d2[gnn=equivariant]
      - mean
      - zero
    shots: [10]
    splits: 7
    episodes: 30
    queries: 50
    pair_by: split
    show: [error, steps]
    training: {steps: 200, check_every: 40, lr: 2.0e-3, tasks_per_step: 2, tables_per_step: 2, train_queries: 20, validation_tasks: 8, validation_queries: 30}
