"""oTree imports this once it has read its settings, and before it looks for its apps."""

from importlib import import_module

from coordlab.server.otree_internals.static_files import serve_static_files

serve_static_files()
import_module("coordlab.server.install").install()
