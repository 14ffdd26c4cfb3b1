"""Plumbing that knows nothing of stocks."""
