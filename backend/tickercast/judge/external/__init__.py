"""Prepare forecasts from other tools for scoring, from a table or from a user's own predictor."""
