"""The Moves dock, and the rules reference."""
