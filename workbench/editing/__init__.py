"""What the editor decides without Qt: colouring, completion, search, renaming and extracting."""
