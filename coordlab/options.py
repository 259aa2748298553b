"""The options that several commands share. coordlab/signatures.py says how to read them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

File = str | Path
Folder = str | Path
Names = str | Sequence[str] | None  # a list, or text with commas
Source = Literal["live", "pilot", "demo", "rehearsal", "published", "external"]

Study = Annotated[str, "a preset, or a study in studies.toml", "STUDY"]
Changes = Annotated[Mapping[str, Any] | None, "change a study's setting", "--set KEY=VALUE ..."]
Data = Annotated[Folder | None, "the server's data folder (default: data)", "--data DIR"]
Sessions = Annotated[Sequence[str] | None, "only this session", "--session CODE ..."]
Report = Annotated[Folder | None, "write a report, figures and tables here", "--out DIR"]
Overwrite = Annotated[bool, "replace earlier files in --out"]
Seed = Annotated[int, "the same seed gives the same result"]
Jobs = Annotated[int | None, "how many cores to use (default: all)"]

Memory = Annotated[float, "memory size", "--memory M"]
MemorySd = Annotated[float, "how much it varies in exact predictions; 0 fixes it", "--memory-sd SD"]
Update = Annotated[str, "how memory changes: penalize, buffer or bag"]
Ties = Annotated[str, "who leads a tie in memory: recent or random"]
RememberFirst = Annotated[bool, "memory starts with one's own first name, as in bots"]

Columns = Annotated[
    str | Mapping[str, str] | None, "another lab's headings", "--columns OURS=THEIRS,..."
]
Missing = Annotated[Names, "how that lab spells no answer", "--missing WORD,..."]
WhichSource = Annotated[Source | None, "rows to analyse (default: live, if any are)"]
WhichGame = Annotated[str | None, "which game to analyse, if PATH holds several"]

Treatments = Annotated[
    Names, "those to compare: conditions' or networks' names, or numbers from 1", "--treatments A,B"
]
Outcome = Annotated[str | None, "what they are compared on (default: the game's usual one)"]
Power = Annotated[float, "the chance of finding what is there"]
Alpha = Annotated[float, "the chance of rejecting what is true"]
PlanRuns = Annotated[int, "networks or games simulated for each model"]
