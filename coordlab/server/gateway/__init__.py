"""All that stands between strangers' bytes and oTree, whose web libraries cannot be upgraded.

- Nothing passes unless `routes` lists it, and its sender holds the credential listed there.
- oTree sees only headers and bodies of a plain shape, which `screening` has read whole.
- A refusal takes no lock that a page or a game needs.
- What a visitor can hold or cause is bounded: connections, time, guesses and lines in the log.
"""
