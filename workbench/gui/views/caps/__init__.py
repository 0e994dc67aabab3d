"""The meters of the limits on a prompt's files."""
