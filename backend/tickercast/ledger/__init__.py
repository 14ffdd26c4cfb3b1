"""The live record: forecasts written down when they were published, and scored as their days close."""

from tickercast.ledger.recording import Draft, commit, draft, public_record

__all__ = ["Draft", "commit", "draft", "public_record"]
