"""How each edit changes a working copy. `process.compiler` is the way in."""
