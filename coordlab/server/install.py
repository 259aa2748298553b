"""Fits the runtime into oTree. The first app of every study calls this as oTree imports it."""

import logging
from importlib import import_module

from starlette.routing import Route

from models.spreadsheet import protect
from study.configs import session_fields, studies
from study.demo import try_demo
from study.gateway.app import Gateway
from study.gateway.connections import limit_connections
from study.gateway.event_loop import before_stopping, use_our_loop
from study.gateway.server_log import limit_the_log
from study.markup import notice
from study.monitor import routes as monitor
from study.otree_internals import (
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
from study.pictures import picture
from study.recruiting import admin as recruiting
from study.recruiting import entry
from study.recruiting.deleting import prepare_deletion
from study.recruiting.filling import has_room
from study.runtime import hub, store


def install() -> None:
    database.use_database(store.otree_url)
    database.index_links()
    use_our_loop()
    before_stopping(hub.stop_clocks)
    limit_connections()
    limit_the_log()
    cookie.keep_logins(store)
    routes.wrap_application(Gateway)
    routes.use_standard_file_types()
    routes.add_routes(
        [
            Route("/try/{study}/{signature}", try_demo),
            Route("/study/{signature}", entry.enter),
            Route("/picture/{session}/{participant}", picture),
        ]
    )
    admin_pages.add_admin_pages(monitor.PREFIX, monitor.ANSWERS)
    admin_pages.add_admin_pages(recruiting.PREFIX, recruiting.ANSWERS)
    admin.check_new_sessions(session_fields)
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
