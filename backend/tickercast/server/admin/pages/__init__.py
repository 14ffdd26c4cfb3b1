"""A module per page of the admin. admin/routes.py says which address leads to which function."""
