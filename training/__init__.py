"""Training of the embedded analyst: corpus, markup, fine-tuning and export."""
