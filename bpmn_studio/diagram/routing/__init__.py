"""Finds orthogonal routes and free places for labels among shapes that are already placed."""
