"""Estimates a rule's parameters from people's choices."""
