"""Protocols, training budgets and named method variants."""
