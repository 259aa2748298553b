"""Scripted participants go through real pages and sockets on a throwaway server."""
