"""The questions that people bring to a forecast, answered as rows and in words."""
