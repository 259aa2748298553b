"""The live monitor in the admin. It reads running tallies in memory, and frozen files."""
