"""The scikit-learn estimator, and what `bench fit` makes of it."""
