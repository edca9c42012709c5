"""From a config to stored scores: planning, workers, the store and tracking."""
