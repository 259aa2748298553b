"""The colour-code game: a group guesses secret codes from clues and from its neighbours."""
