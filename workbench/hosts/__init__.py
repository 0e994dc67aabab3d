"""The programs that load a folder, each with its rules. `registry.py` lists them."""
