"""Fits the runtime into oTree. The first app of every study calls this as oTree imports it."""

import logging
from importlib import import_module

from starlette.responses import Response
from starlette.routing import Route

from study.configs import session_fields
from study.demo import try_demo
from study.gateway import Gateway
from study.log import POSTGRES_TIMEOUTS
from study.markup import notice
from study.monitor import routes as monitor
from study.otree_internals import admin, arrivals, database, routes
from study.payments import payments_tab
from study.pictures import picture
from study.repeats import turn_away
from study.runtime import store


def install() -> None:
    database.use_database(
        store.otree_url, POSTGRES_TIMEOUTS if store.database_url else {"check_same_thread": False}
    )
    routes.wrap_application(Gateway)
    routes.add_routes(
        [
            Route("/try/{study}/{signature}", try_demo),
            Route("/picture/{session}/{participant}", picture),
        ]
    )
    routes.add_admin_route("GET", "/monitor/{code}/assets/{name}", monitor.asset)
    routes.add_admin_route("GET", "/monitor/{code}/state", monitor.state)
    routes.add_admin_route("POST", "/monitor/{code}/act", monitor.act)
    admin.check_new_sessions(session_fields)
    arrivals.screen_arrivals(turn_away)
    arrivals.when_full(_full)
    admin.show_payments(payments_tab)
    admin.forbid_advancing("Participants move on by themselves, and the games' clocks end a wait.")
    # A browser that vanishes while its socket closes is routine, not an error to report.
    logging.getLogger("websockets.server").addFilter(lambda r: r.msg != "closing handshake failed")
    import_module("networkx")  # now, and not in the middle of somebody's round


def _full() -> Response:
    text = (
        "Every place in this session is taken. We are sorry. Nothing about you was recorded. If "
        "you came from a recruitment site, please return the study there, and close this page."
    )
    return notice("This session is full", text, 404)
