"""Fits the runtime into oTree."""

import logging
from functools import partial
from importlib import import_module

from starlette.routing import Route

from coordlab.catalog import load_games
from coordlab.server.configs import session_fields, studies
from coordlab.server.demo import try_demo
from coordlab.server.gateway.app import Gateway
from coordlab.server.gateway.connections import limit_connections
from coordlab.server.gateway.event_loop import before_stopping, use_our_loop
from coordlab.server.gateway.server_log import limit_the_log
from coordlab.server.markup import notice
from coordlab.server.monitor import routes as monitor
from coordlab.server.otree_internals import (
    admin,
    admin_pages,
    arrivals,
    cookie,
    database,
    exports,
    offline,
    routes,
    threads,
)
from coordlab.server.otree_internals.apps import check_templates, make_apps
from coordlab.server.pictures import picture
from coordlab.server.recruiting import admin as recruiting
from coordlab.server.recruiting import entry
from coordlab.server.recruiting.deleting import prepare_deletion
from coordlab.server.recruiting.filling import has_room
from coordlab.server.runtime import hub, store
from models.spreadsheet import protect


def install() -> None:
    make_apps(load_games())
    database.use_database(store.otree_url)
    database.index_links()
    use_our_loop()
    before_stopping(hub.stop_clocks)
    limit_connections()
    limit_the_log()
    cookie.keep_logins(store)
    routes.wrap_application(Gateway)
    routes.add_routes(
        [
            Route("/try/{study}/{signature}", try_demo),
            Route("/study/{signature}", entry.enter),
            Route("/picture/{session}/{participant}", picture),
        ]
    )
    admin_pages.add_admin_pages(monitor.PREFIX, monitor.ANSWERS)
    admin_pages.add_admin_pages(recruiting.PREFIX, recruiting.ANSWERS)
    admin.check_new_sessions(partial(session_fields, check_templates))
    arrivals.sign_start_links()
    arrivals.screen_arrivals(entry.screen_label, has_room)
    arrivals.when_full(lambda: notice(*entry.FULL))
    admin.show_payments(recruiting.payments_tab)
    admin.show_links(recruiting.links_tab)
    admin.show_labels_as_text()
    admin.show_troubles(troubles)
    admin.guard_deletion(prepare_deletion)
    offline.stay_offline()
    threads.admin_views_in_threads()
    exports.exports_in_threads()
    exports.write_tables_whole(protect)
    import_module("networkx")  # now, and not in the middle of somebody's round
    for trouble in troubles():
        logging.getLogger(__name__).error(trouble)


def troubles() -> list[str]:
    return [
        *(f"Mend this before starting a session of it: {why}" for why in studies().broken.values()),
        *(f"Session {code} cannot be read: {why}" for code, why in dict(hub.unreadable).items()),
    ]
