"""The analyst that runs offline: a small encoder tags clauses, and code turns them into edits."""
