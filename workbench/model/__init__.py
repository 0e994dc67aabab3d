"""Project, Selection and Assembly: light data that is equal in every process, and what follows from it."""
