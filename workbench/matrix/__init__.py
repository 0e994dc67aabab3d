"""Every combination at once: renders that are kept between edits, their cells, and the table made of them."""
