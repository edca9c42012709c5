description: The paper's Table 5, how often leave-one-out picks the best of three ridge weights.
suite: ctr23
methods: [ridge, "ridge[alphas=0.1]", "ridge[alphas=1]", "ridge[alphas=10]"]
episodes: 10
queries: 10
pair_by: split
show: [wins]
