"""Whether a server and its studies are fit to launch. It runs with only the server's libraries."""
