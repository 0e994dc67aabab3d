"""Questions asked of assemblies: the matrix, reasons, checks, cache prefixes and diffs."""
