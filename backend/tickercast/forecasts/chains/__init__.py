"""Value a chain of options by the forecast."""
