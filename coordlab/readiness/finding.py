from typing import Literal, NamedTuple


class Finding(NamedTuple):
    item: str
    status: Literal["ok", "warn", "fail"]  # only a failure stands in the way of a launch
    detail: str
    study: str = ""
