"""Keeps saved positions, and fits changes in among them."""
