"""oTree's settings. Studies are defined in studies.toml, not here."""

import os
import sys

from models.environment import tidy_for_libraries
from models.errors import InputError

tidy_for_libraries()
try:
    from coordlab.server.configs import session_configs
    from coordlab.server.runtime import store
    from coordlab.server.store import on_heroku

    store.check_lasting()
    SESSION_CONFIGS = session_configs()
    os.environ.update(store.secrets())
except (InputError, OSError) as error:
    sys.exit(f"coordlab: {error}")

if on_heroku():  # only its router reaches a dyno, so uvicorn may believe X-Forwarded-Proto
    os.environ.setdefault("FORWARDED_ALLOW_IPS", "*")

SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1.0}
ROOMS = [{"name": "study", "display_name": "Study room"}]

LANGUAGE_CODE = "en"
USE_POINTS = False

# Locked however the server is started.
AUTH_LEVEL = "STUDY"
DEBUG = False
ADMIN_USERNAME = "admin"
ADMIN_PASSWORD = os.environ["OTREE_ADMIN_PASSWORD"]
SECRET_KEY = os.environ["OTREE_SECRET_KEY"]

DEMO_PAGE_TITLE = "Try a study"
DEMO_PAGE_INTRO_HTML = (
    "Sessions started here are marked as demonstrations in the data. "
    'To collect data, <a href="/create_session">create a session</a>.'
)
