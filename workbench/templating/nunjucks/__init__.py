"""The Nunjucks syntax: what it does otherwise than Jinja."""
