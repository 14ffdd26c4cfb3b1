"""Holdings, exchange rates and the risk of several securities together."""
