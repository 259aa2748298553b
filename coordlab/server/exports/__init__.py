"""Tidy tables, all derived from the log. The command line and oTree's admin share them."""
