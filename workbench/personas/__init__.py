"""Markdown personas, skills and rules as fields and sections, edited losslessly."""
