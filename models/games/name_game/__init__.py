"""The name game: network neighbours, paired again and again, try to give a face the same name."""
