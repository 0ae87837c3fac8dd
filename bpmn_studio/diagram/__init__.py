"""Layout, and the pictures drawn from it."""
