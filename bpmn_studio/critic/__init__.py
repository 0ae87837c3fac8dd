"""Finds the gaps and faults in a process, and turns them into questions."""
