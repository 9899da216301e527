"""Choosing settings: the optimum, the trade-offs, the process window and the next welds."""
