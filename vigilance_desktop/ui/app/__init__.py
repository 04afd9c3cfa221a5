"""Process lifetime, and opening campaigns."""
