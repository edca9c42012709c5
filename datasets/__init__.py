"""Built-in suites, one a file, each with its catalogue beside it."""
