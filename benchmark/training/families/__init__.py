"""Base classes that several built-in meta-learners share."""
