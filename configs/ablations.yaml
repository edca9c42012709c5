description: The paper's Table 2, and Eq. 6 as printed.
suite: ctr23
methods: [ours, nomvsa, singlelambda, notarget, prior, printed, scaled]
