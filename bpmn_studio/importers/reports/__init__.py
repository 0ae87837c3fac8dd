"""Reads the studio's own process document back, as a client may have edited it."""
