"""The per-symbol families. Each has a module in `networks/` that defines its `FAMILY`."""

FAMILIES: dict[str, tuple[str, ...]] = {
    "lstm": (),
    "gru": (),
    "conv-lstm": (),
    "seq2seq": (),
    "direction": ("^GSPC",),
}
"""Each name, with the extra series that it uses when none is given."""
