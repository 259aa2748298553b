"""The runtime that the games share: the log, the hub, the clock, pages and exports."""
