"""The API of an open campaign: commands, transactions, undo and views. It does not use Qt."""
