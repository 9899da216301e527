"""What a fitted study expects at given settings, and why."""
