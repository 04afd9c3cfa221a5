"""Campaign, agent and journal files."""
