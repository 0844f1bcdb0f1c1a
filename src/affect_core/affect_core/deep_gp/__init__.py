"""The three-layer deep GP, affect → action state → features, solved on lattices."""
