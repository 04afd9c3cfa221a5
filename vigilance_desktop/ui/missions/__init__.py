"""The Mission tab, memoranda, and the first mission's hints."""
