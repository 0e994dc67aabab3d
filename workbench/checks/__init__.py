"""Built-in rules, the user's own checks and golden files. `rules.py` lists them; `run.py` runs them."""
