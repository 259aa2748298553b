"""Frozen designs and predictions. The JSON files here are those of the presets."""
