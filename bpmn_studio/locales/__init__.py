"""Every sentence that a user reads, in Spanish and English."""
