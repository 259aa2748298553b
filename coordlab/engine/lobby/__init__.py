"""Admission to a game in groups: it gathers people who are really there, and seats them."""
