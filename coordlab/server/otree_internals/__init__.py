"""The one package that touches oTree's private parts. oTree is pinned exactly for its sake.

Each use is covered in tests/server.
"""
