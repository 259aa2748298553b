"""The colour game's science: how clues are dealt, and how a player revises a code.

A code is a string of colour letters, with "." for an unknown position. The server uses this
package, so it imports no NumPy.
"""
