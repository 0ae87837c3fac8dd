"""The parts of `process.diff`, which is the way in."""
