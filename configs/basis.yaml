description: The paper's appendix A.3, basis functions beside the plain features.
methods: [ours, basis, polynomial, scaled, ridge, gb+, zero]
splits: 5
