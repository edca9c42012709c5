description: The paper's Table 4 and Figure 3, on its synthetic tasks.
suite: synthetic
methods: [ours, r2d2, mgp, maml, mlh, hyper, shared,
          ridge, lasso, elastic, ard, blm, rem, dt, gb, mlp, scaled]
