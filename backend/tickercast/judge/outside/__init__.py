"""Other people's forecasts, from a table or from a predictor of their own, made ready to be scored."""
