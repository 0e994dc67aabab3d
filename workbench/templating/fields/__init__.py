"""Syntaxes that have slots and nothing else: `str.format`, `$name`, `%s`, plain replacement, and none."""
