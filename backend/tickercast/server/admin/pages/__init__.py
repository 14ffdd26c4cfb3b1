"""A blueprint for each page of the admin, with its forms."""
