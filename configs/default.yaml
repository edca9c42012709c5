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
