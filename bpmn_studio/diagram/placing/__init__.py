"""Decides where shapes go, a phase a file: backbone, columns, tracks, stacking, rows, frames."""
