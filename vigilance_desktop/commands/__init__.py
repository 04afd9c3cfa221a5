"""The commands that change a game, and the function that applies one."""
