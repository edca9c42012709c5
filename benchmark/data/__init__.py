"""Tables, suites, splits and episodes."""
