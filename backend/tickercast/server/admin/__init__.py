"""The admin at /admin: pages that show the home folder and queue jobs. This process never runs a model."""
