"""From a table to checked trials: each column's role, and which rows belong together."""
