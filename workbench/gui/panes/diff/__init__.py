"""Side-by-side differences of any two texts, and the picker of trees, for every view."""
