"""The artifact, the edits that change it, and their compiler."""
