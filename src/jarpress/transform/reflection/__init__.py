"""What the passes over reflection share: constant lookups, and the code that stands in for them."""
