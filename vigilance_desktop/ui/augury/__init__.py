"""The Augury dock."""
