"""One package for each view or tab. None imports another."""
