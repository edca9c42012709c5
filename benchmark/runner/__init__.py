"""From a config to stored scores: planning, scoring, workers and the store."""
