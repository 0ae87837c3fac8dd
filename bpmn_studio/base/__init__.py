"""Error codes, limits, events and settings: each defined once."""
