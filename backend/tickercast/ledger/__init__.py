"""The live record: forecasts written down when they were published, and scored as their days close."""

from tickercast.ledger.recording import keep_score, misses_to, public_record

__all__ = ["keep_score", "misses_to", "public_record"]
