"""Python's collector, set for each kind of process that is ours alone."""

import gc


def collect_seldom() -> None:
    """For a command. At the default pace, it takes a third of a large export's time."""
    gc.set_threshold(50_000)


def collect_briefly() -> None:
    """For the server, where play must not wait while it goes through all that was imported."""
    gc.freeze()
    gc.set_threshold(20_000, 5, 10)
