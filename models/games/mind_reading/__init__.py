"""The mind-reading game: one receiver, and a sender whose signals are a script."""
