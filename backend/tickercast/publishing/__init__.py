"""The static site with chosen symbols and models in it, for any host and any sub-path."""
