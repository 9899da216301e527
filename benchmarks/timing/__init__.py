"""The cases of speed.py, a module per area, and what measures them."""
