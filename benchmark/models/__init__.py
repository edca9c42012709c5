"""Plain torch networks and solvers, free of Lightning."""
