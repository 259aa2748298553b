"""What counts as a name, when two are the same, and how one is shown.

Characters are chosen by their Unicode properties, so that every script is served alike.
"""

import unicodedata
from functools import lru_cache

import regex

INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
INVISIBLE_BUT_JOINERS = regex.compile(r"(?V1)[\p{Default_Ignorable_Code_Point}--\p{Join_Control}]")
HYPHEN = regex.compile(r"\p{Dash}")
# Phones curl it, and many keyboards offer an accent or a prime in its place.
APOSTROPHE = regex.compile(
    r"(?V1)[[\p{Word_Break=MidNumLet}&&\p{Quotation_Mark}]\u02b9\u02bb-\u02bf\u05f3\u2032]"
    r"|(?<=\w)[\p{Modifier_Symbol}&&\p{Diacritic}](?=\w)"
)
# Marks that the same writer may put in or leave out: vowel points, the accents that Greek capitals
# lose, the stroke that stretches an Arabic word, and the dots on a Russian e.
OPTIONAL = regex.compile(
    r"(?<=[\p{Arabic}\p{Hebrew}\p{Syriac}\p{Greek}\u0640])\p{Mn}+|\u0640|(?<=\u0435)\u0308"
)
# One letter, which keyboards encode in more than one way.
REGIONAL = {
    "\N{ARABIC LETTER YEH}": regex.compile(r"[\p{jg=Yeh}\p{jg=Farsi_Yeh}\p{jg=Yeh_Barree}]"),
    "\N{ARABIC LETTER HEH}": regex.compile(
        r"[\p{jg=Heh_Goal}\p{jg=Knotted_Heh}\p{jg=Teh_Marbuta}]"
    ),
    "\N{ARABIC LETTER KAF}": regex.compile("\N{ARABIC LETTER KEHEH}"),
    "\N{COMBINING CEDILLA}": regex.compile("\N{COMBINING COMMA BELOW}"),
}
# Malayalam's chillu letters are also typed as a consonant and a virama.
CHILLU = {
    0xD7A + n: f"{base}\u0d4d" for n, base in enumerate("\u0d23\u0d28\u0d30\u0d32\u0d33\u0d15")
}
FINAL_SIGMA = regex.compile(r"(?<=\w)\N{GREEK SMALL LETTER SIGMA}\b")
# Sara, McKenzie or Anne-Marie. Any other use of capitals could be a signal to one's partner.
WELL_CAPITALISED = regex.compile(r"\p{Lu}(?!.*(?<=\p{Lu})\p{Lu}).+")
WORD = regex.compile(r"(?<!\w)\w'(?=\w)|\w[\w']*")  # the O' of O'Brien is one

# What bots start from. Later ones are less likely, as among people.
COMMON_NAMES = (
    *("sarah", "emma", "anna", "laura", "maria", "julia", "kate", "emily", "lisa", "amy"),
    *("rachel", "hannah", "sophie", "claire", "nina", "grace", "lucy", "olivia", "eva", "mia"),
    *("alice", "helen", "maya", "zoe", "ruth", "clara", "erin", "jane", "leah", "nora"),
)
# For bots that invent names as freely as people do.
_RARER_NAMES = """
    jessica jennifer ashley amanda mary susan karen nicole michelle stephanie elizabeth
    megan lauren heather melissa rebecca samantha katie kelly linda angela christine
    brittany danielle natalie victoria andrea monica tiffany amber allison beth carol diana
    donna ellen erica gina holly jackie jamie janet jenny jill joan judy julie kim kristen
    lily lindsay liz lori madison margaret martha molly nancy pam paula rose sally sandra
    shannon sharon stacy tina tracy vanessa wendy abby ada agnes aisha alexa alicia alison
    amelia ana anita ann annie april ariel audrey ava barbara becky bella betty beverly
    bianca bonnie brenda bridget brooke caitlin camille cara carla carmen caroline carrie
    cassie catherine cecilia charlotte chelsea cheryl chloe cindy colleen connie courtney
    crystal daisy dana daphne dawn debbie denise doris dorothy edith eileen elaine eleanor
    elena ella elsa esther evelyn faith fatima fiona frances freya gail gemma georgia gloria
    greta gwen hailey harriet hazel heidi hope ida ingrid irene iris isabel ivy jade janice
    jasmine jean joanna josie joy joyce june kayla kendra kristin lana layla lena leslie
    lila lois louise lydia lynn mabel maggie mandy marie marilyn marina maureen melanie
    meredith miranda miriam morgan nadia naomi natasha nell noelle olga paige patricia
    pauline peggy penny phoebe polly priya renee rita robin rosa ruby sabrina sasha sheila
    shelly simone sonia stella sue sylvia tanya tara teresa tess valerie
"""
STOCK_NAMES = (*COMMON_NAMES, *_RARER_NAMES.split())


def normalise(typed: str) -> str:
    """As a name is stored: tidied, and in folded case."""
    folded = unicodedata.normalize("NFKC", INVISIBLE.sub("", _tidy(typed)).casefold())
    return FINAL_SIGMA.sub(
        "\N{GREEK SMALL LETTER FINAL SIGMA}", _undotted(" ".join(folded.split()))
    )


@lru_cache(maxsize=4096)
def likeness(name: str) -> str:
    """Equal for normalised names that match. Accents on Latin and Cyrillic letters count."""
    # By way of capitals, the Turkish dotless i becomes the usual one.
    key = OPTIONAL.sub("", unicodedata.normalize("NFD", name.upper().casefold()))
    for letter, variants in REGIONAL.items():
        key = variants.sub(letter, key)
    return key.translate(CHILLU)


def written(typed: str) -> str:
    """As a name is shown."""
    text = _tidy(typed)
    if WELL_CAPITALISED.fullmatch(text):
        return text
    # str.title() would start a new word after a combining mark.
    return _undotted(WORD.sub(lambda word: word[0].capitalize(), text))


def _undotted(text: str) -> str:
    """Lower case leaves the dot of a Turkish capital I on top of the i's own."""
    return text.replace("i\N{COMBINING DOT ABOVE}", "i")


def _tidy(typed: str) -> str:
    text = APOSTROPHE.sub("'", INVISIBLE_BUT_JOINERS.sub("", typed))
    return " ".join(HYPHEN.sub("-", unicodedata.normalize("NFKC", text)).split())


def objection(name: str, max_letters: int, one_word: bool) -> str | None:
    """A hint for the player, if this normalised text is no name."""
    name = name.removeprefix("'")  # as in Hawaiian, or in Arabic names in Latin letters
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
