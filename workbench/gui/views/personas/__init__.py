"""The Personas view: a gallery, a form made from the file, and the prompt that it lands in."""
