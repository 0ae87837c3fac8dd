"""A process as indented lines, and the edits that make a process say what some lines do."""
