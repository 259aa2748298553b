"""From a plan to a verdict. Power, the frozen file and the report share each game's `Protocol`."""
