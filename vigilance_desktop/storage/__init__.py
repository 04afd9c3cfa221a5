"""Campaign files, backups, locks and preferences."""
