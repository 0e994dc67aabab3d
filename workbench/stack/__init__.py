"""From a folder and chosen values to an Assembly: manifest, layouts, collections, layers and tools."""
