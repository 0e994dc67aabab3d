"""From a folder and chosen values to an Assembly: manifest, layouts, collections, layers and tools."""

ENGINE = ("workbench.stack.live", "workbench.stack.discovery", "workbench.stack.assemble")
"""What a preview worker imports while it waits for its first job. The window names it without importing it."""
