"""What every part of the window shares: the model, job lanes, commands and documents."""
