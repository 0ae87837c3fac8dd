"""Scorers that read only the exported XML. Run one as `python -m benchmarks.scorers.NAME`."""
