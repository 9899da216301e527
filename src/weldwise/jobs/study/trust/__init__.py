"""How far a fitted study can be trusted: on unseen welds, in which region, and on new welds."""
