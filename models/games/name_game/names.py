"""What counts as a name, and when two are the same."""

import re
import unicodedata

# Some of these are letters or marks to Unicode, but none can be seen.
INVISIBLE = re.compile("[\u00ad\u034f\u115f\u1160\u200b-\u200f\u2060\u3164\ufe00-\ufe0f\ufeff]")
LOOKALIKES = str.maketrans("\u2018\u2019\u02bc\u2010\u2011\u2013", "'''---")  # phones curl quotes

# What bots start from. Later ones are less likely, as among people.
COMMON_NAMES = (
    *("sarah", "emma", "anna", "laura", "maria", "julia", "kate", "emily", "lisa", "amy"),
    *("rachel", "hannah", "sophie", "claire", "nina", "grace", "lucy", "olivia", "eva", "mia"),
    *("alice", "helen", "maya", "zoe", "ruth", "clara", "erin", "jane", "leah", "nora"),
)


def normalise(typed: str) -> str:
    text = INVISIBLE.sub("", unicodedata.normalize("NFKC", typed)).translate(LOOKALIKES)
    return " ".join(unicodedata.normalize("NFKC", text.casefold()).split())


def objection(name: str, max_letters: int, one_word: bool) -> str | None:
    """A hint for the player, if this normalised text is no name."""
    kinds = [unicodedata.category(character)[0] for character in name]
    if not name:
        return "Please type a name."
    if not name.isprintable():
        return "Please use ordinary characters."
    if one_word and " " in name:
        return "Please use one word, with no spaces."
    if one_word and not (
        kinds[0] == "L" and all(k in "LM" or c in "-'" for k, c in zip(kinds, name, strict=True))
    ):
        return "Please use letters only. Hyphens and apostrophes are fine."
    letters = kinds.count("L") if one_word else len(name) - kinds.count("M")
    if letters > max_letters or len(name) > 3 * max_letters:
        return f"Please use at most {max_letters} letters."
    return None
