class TickercastError(Exception):
    """Something that the user can put right. The message says what and how, and is shown as it is."""
