"""The public functions, a module each. The command line and the admin do their work through these."""
