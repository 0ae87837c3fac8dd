"""Decides whether a process can always finish: build a net, shrink it, search it, explain the fault."""
