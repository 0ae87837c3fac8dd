"""Checkpoints, blobs, locks and the catalogue, on SQLite or PostgreSQL."""
