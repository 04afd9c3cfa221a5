"""The rules of the game, as pure functions on immutable data. They use no Qt, I/O or system time."""
