"""Several methods on the same trials and splits."""
