"""One module for each game mechanic."""
