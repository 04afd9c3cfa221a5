"""The move in progress."""
