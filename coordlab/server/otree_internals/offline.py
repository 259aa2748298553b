"""oTree's calls to the internet."""

import otree.views.admin

from coordlab.server.otree_internals import patch


def stay_offline() -> None:
    """The Server Check page asks PyPI for newer releases, and every other page waits meanwhile.

    Its advice could not be taken anyway: ours is the one release that this project runs on.
    """
    patch(otree.views.admin, "get_json_from_pypi", lambda: {"releases": [otree.__version__]})
