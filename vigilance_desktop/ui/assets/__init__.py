"""Asset cards, in their dock and in the gallery."""
