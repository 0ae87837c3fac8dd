"""Analysts turn words into edits."""
