"""The step table, in and out, as csv and xlsx."""
