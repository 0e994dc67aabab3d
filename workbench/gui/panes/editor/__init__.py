"""The code editor: tabs, colouring, completion, finding and searching."""
