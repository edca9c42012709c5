description: The sizes, budgets and protocol of the published work. It takes weeks of processor time.
suite: ctr23
suites:
  sine: &sine
    episodes: 600
    parameters:
      maml: &budget {steps: 30000}
      reptile: *budget
      finetune: *budget
      r2d2: *budget
      mgp: *budget
  sine20: *sine
  # Five ways. For twenty, see paper-20-way.yaml.
  omniglot:
    shots: [1, 5]
    episodes: 600
    training: {steps: 60000, check_every: 500, patience: 120, schedule: constant, lr: 1.0e-3, averaging: 0}
    parameters:
      maml: {tasks_per_step: 32, inner_lr: 0.4, inner_steps: 1, test_steps: 3, train_queries: 5}
  # No budget is published for these two.
  enzymes: {}
  qm9: {}
  other:
    methods: [ours, r2d2, mgp, maml, mlh, hyper, shared,
              ridge, lasso, elastic, ard, blm, rem, dt, gb, mlp, scaled]
    episodes: 10
    queries: 10
    model_per_shots: true
    pair_by: split
    correction: none
    show: [error, times]
    training:
      # One of the paper's epochs is read as one batch of 32 tasks and a validation check.
      steps: 5000
      check_every: 1
      patience: 5000
      lr: 1.0e-4
      schedule: constant
      weight_decay: 0
      averaging: 0
      clip: 0
      augment: 0
      tasks_per_step: 32
      tables_per_step: 32
      max_cells: null
      train_queries: 10
      share_queries: false
      exact_loss: false
      validation_tasks: 10
      validation_queries: 10
      precision: auto
    parameters:
      ours: {width: 128, layers: 6, heads: 4, depth: 3, initial_penalty: 1}
      hyper: {width: 128, layers: 6, heads: 4, depth: 3}
      r2d2: {width: 128, layers: 3, heads: 4, depth: 3}
      mgp: {width: 128, layers: 3, heads: 4, depth: 3}
      maml: {width: 128, layers: 3, heads: 4, depth: 3, inner_steps: 5, inner_lr: 0.01, record_steps: false}
      mlh: {width: 128, depth: 3}
      # The paper gives no rate for Shared. At 1e-4 its one weight could not even double.
      shared: {lr: 0.01, precision: fp32}
