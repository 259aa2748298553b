"""The science and the games. Nothing here imports oTree."""
