"""Every route of the application, once, with the credential that it needs."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Literal

from coordlab.server.gateway.refusals import invalid_link, malformed

SOCKET = "SOCKET"  # stands as a verb


class Needs(Enum):
    NOTHING = auto()
    SHIPPED_FILE = auto()  # the name of a static file
    PASSWORD = auto()
    ROOM = auto()  # a room's name, which is no secret
    SESSION_LINK = auto()
    STUDY_LINK = auto()
    DEMO_LINK = auto()
    TICKET = auto()
    LOGIN = auto()
    REST_KEY = auto()
    DEVSERVER = auto()  # only `otree devserver` answers
    CLOSED = auto()  # oTree has it, and nobody gets in


@dataclass(frozen=True)
class Route:
    needs: Needs
    verbs: str
    path: str
    body: Literal["form", "upload", "json"] = "form"  # an upload is a form that may hold a file
    slow: bool = False  # waits its turn, so as to leave threads for participants' pages

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """oTree puts parts of a path into its pages unescaped, so only plain ones match."""
        pattern = re.escape(self.path).replace(r"\{file\}", ".+")
        return re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>[A-Za-z0-9_.-]{1,100})", pattern))


SESSION_TABS = ("StartLinks", "Monitor", "Data", "Description", "SplitScreen", "DemoGridView")

ROUTES = (
    Route(Needs.SHIPPED_FILE, "GET HEAD", "/static/{file}"),
    Route(Needs.NOTHING, "GET HEAD", "/"),
    Route(Needs.NOTHING, "GET HEAD", "/favicon.ico"),
    # Participants
    Route(Needs.TICKET, SOCKET, "/play/{session}/{ticket}"),
    Route(Needs.TICKET, "GET POST", "/p/{ticket}/{app}/{page}/{index}"),
    Route(Needs.TICKET, "GET", "/InitializeParticipant/{ticket}"),
    Route(Needs.TICKET, "GET", "/picture/{session}/{ticket}"),
    Route(Needs.STUDY_LINK, "GET", "/study/{signature}"),
    Route(Needs.DEMO_LINK, "GET", "/try/{study}/{signature}"),
    Route(Needs.SESSION_LINK, "GET", "/join/{code}"),
    Route(Needs.ROOM, "GET POST", "/room/{room}", "json"),
    Route(Needs.ROOM, SOCKET, "/wait_for_session_in_room"),
    # The admin
    Route(Needs.PASSWORD, "GET HEAD POST", "/login"),
    Route(Needs.NOTHING, "GET", "/logout"),
    Route(Needs.LOGIN, "GET", "/sessions"),
    Route(Needs.LOGIN, f"GET {SOCKET}", "/create_session"),
    Route(Needs.LOGIN, "POST", "/ToggleArchivedSessions"),
    Route(Needs.LOGIN, SOCKET, "/delete_sessions"),
    *(Route(Needs.LOGIN, "GET", f"/Session{tab}/{{code}}") for tab in SESSION_TABS),
    Route(Needs.LOGIN, "GET POST", "/SessionEditProperties/{code}"),
    Route(Needs.LOGIN, "GET", "/SessionPayments/{code}", slow=True),
    Route(Needs.LOGIN, "GET", "/session_data/{code}", slow=True),
    Route(Needs.LOGIN, "GET", "/monitor/{code}/assets/{name}"),
    Route(Needs.LOGIN, "GET", "/monitor/{code}/state"),
    Route(Needs.LOGIN, "POST", "/monitor/{code}/act"),
    Route(Needs.LOGIN, "GET", "/recruiting", slow=True),
    Route(Needs.LOGIN, "POST", "/recruiting/batches", "upload", slow=True),
    Route(Needs.LOGIN, "GET", "/recruiting/issued/{number}", slow=True),
    Route(Needs.LOGIN, "GET", "/recruiting/batches/{number}", slow=True),
    Route(Needs.LOGIN, "POST", "/recruiting/links", "upload", slow=True),
    Route(Needs.LOGIN, "POST", "/recruiting/block", "upload", slow=True),
    Route(Needs.LOGIN, "POST", "/recruiting/forget", slow=True),
    Route(Needs.LOGIN, "GET", "/recruiting/block-list.csv", slow=True),
    Route(Needs.LOGIN, "GET", "/recruiting/everything.zip", slow=True),
    Route(Needs.LOGIN, "GET", "/ExportIndex", slow=True),
    Route(Needs.LOGIN, "GET", "/ExportWide", slow=True),
    Route(Needs.LOGIN, "GET", "/ExportPageTimes", slow=True),
    Route(Needs.LOGIN, SOCKET, "/export"),
    Route(Needs.LOGIN, "GET", "/demo"),
    Route(Needs.LOGIN, "GET", "/demo/{study}"),
    Route(Needs.LOGIN, SOCKET, "/create_demo_session"),
    Route(Needs.LOGIN, "GET", "/rooms"),
    Route(Needs.LOGIN, f"GET {SOCKET}", "/room_without_session/{room}"),
    Route(Needs.LOGIN, "GET", "/room_with_session/{room}"),
    Route(Needs.LOGIN, "POST", "/CloseRoom/{room}"),
    Route(Needs.LOGIN, "GET", "/server_check"),
    # Programs
    Route(Needs.REST_KEY, "GET", "/api/otree_version", "json"),
    Route(Needs.REST_KEY, "GET", "/api/apps", "json"),
    Route(Needs.REST_KEY, "GET", "/api/session_configs", "json"),
    Route(Needs.REST_KEY, "GET", "/api/rooms", "json"),
    Route(Needs.REST_KEY, "GET POST", "/api/sessions", "json"),
    Route(Needs.REST_KEY, "GET", "/api/sessions/{code}", "json"),
    Route(Needs.REST_KEY, "POST", "/api/get_session/{code}", "json"),
    Route(Needs.REST_KEY, "POST", "/api/session_vars/{code}", "json"),
    Route(Needs.REST_KEY, "POST", "/api/participant_vars", "json"),
    Route(Needs.REST_KEY, "POST", "/api/participant_vars/{code}", "json"),
    Route(Needs.REST_KEY, "GET", "/api/export_wide", "json", slow=True),
    Route(Needs.REST_KEY, "GET", "/api/export_app", "json", slow=True),
    Route(Needs.REST_KEY, "GET", "/api/export_app_custom", "json", slow=True),
    Route(Needs.REST_KEY, "GET", "/api/export_page_times", "json", slow=True),
    Route(Needs.DEVSERVER, "POST", "/SaveDB"),
    *(
        Route(Needs.CLOSED, "", path)
        for path in (
            # It would submit a page on somebody's behalf, the consent form included.
            "/AdvanceSession/{code}",
            # Wait pages, live pages and chat. Most take a bare number or code as a credential.
            *("/wait_page", "/subsession_wait_page", "/group_by_arrival_time", "/GBATInactive"),
            *("/auto_advance", "/live", "/trial", "/OutOfRangeNotification/{code}"),
            *("/chat", "/ExportChat", "/api/export_chat"),
            # oTree's own monitor and reports
            *("/session_monitor/{code}", "/presence_icons/{code}", "/AdminReport/{code}"),
            # Browser bots
            *("/browser_bot_start", "/browser_bot_wait", "/browser_bots_client/{code}"),
            *("/create_browser_bots_session", "/close_browser_bots_session"),
            # MTurk
            *("/MTurkStart/{code}", "/MTurkCreateHIT/{code}", "/MTurkExpireHIT/{code}"),
            *("/MTurkSessionPayments/{code}", "/PayMTurk/{code}", "/RejectMTurk/{code}"),
        )
    ),
)


def find_route(verb: str, path: str) -> tuple[Route, dict[str, str]]:
    """The route, with the parts of the path that it names."""
    for route in ROUTES:
        if route.needs is not Needs.CLOSED and (match := route.pattern.fullmatch(path)):
            if verb in route.verbs.split():
                return route, match.groupdict()
            refusal = malformed("This address does not take that kind of request.", 405)
            refusal.response.headers["Allow"] = ", ".join(
                allowed for allowed in route.verbs.split() if allowed != SOCKET
            )
            raise refusal
    raise invalid_link(404)
