"""The participant's pages: consent, the game's two, and the closing ones."""
