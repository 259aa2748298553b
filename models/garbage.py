"""Python's collector, set for work that makes a great many small objects."""

import gc


def collect_seldom() -> None:
    """At the default pace it takes a third of a large export's time. For our own processes only."""
    gc.set_threshold(50_000)
