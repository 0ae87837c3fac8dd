"""The analyst that asks a hosted or local language model."""
