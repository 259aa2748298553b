"""Data against models. What the games share is here, and each game has a package of its own."""
