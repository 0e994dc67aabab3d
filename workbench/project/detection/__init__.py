"""Working out a prompt's dialect: from the code that uses its text, or else from the text itself."""
