"""The nightly update. `nightly.py` runs its steps in order."""
