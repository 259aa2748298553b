"""The ways in which the gateway says no."""

from starlette.responses import Response

from coordlab.server.markup import AGAIN, notice

RETRY = "Please go back and try again."

# Sockets' close codes. Our pages do not reconnect after one of 4000 or more.
MALFORMED, VIOLATION, TRY_LATER, UNKNOWN, LOGGED_OUT = 1007, 1008, 1013, 4004, 4401


class Refused(Exception):
    def __init__(self, response: Response, close_code: int = VIOLATION) -> None:
        self.response, self.close_code = response, close_code


def invalid_link(status: int) -> Refused:
    return Refused(notice("This link is not valid", AGAIN, status), UNKNOWN)


def malformed(reason: str, status: int = 400) -> Refused:
    return Refused(notice("That request was not understood", f"{reason} {RETRY}", status))


def too_large(limit: str) -> Refused:
    return Refused(notice("That was too large", f"The limit is {limit}. {RETRY}", 413))
