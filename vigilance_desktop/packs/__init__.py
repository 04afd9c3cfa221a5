"""Loading and validating content."""
