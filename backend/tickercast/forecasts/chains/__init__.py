"""A chain of options beside the forecast."""
