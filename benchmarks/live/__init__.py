"""Live play under load: `python -m benchmarks.live --help`."""
