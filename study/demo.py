"""Links that start a demo in one click. Each is signed, and opens that demo and nothing else."""

import hmac
import os

from starlette.requests import Request
from starlette.responses import Response

from study.configs import studies
from study.markup import notice
from study.otree_internals.arrivals import start_demo


def demo_paths() -> dict[str, str]:
    return {
        name: f"/try/{name}/{signature(f'demo {name}')}"
        for name, settings in studies().items()
        if settings.demo and settings.full_group() == 1
    }


def try_demo(request: Request) -> Response:
    study = request.path_params["study"]
    expected = demo_paths().get(study)
    if expected and hmac.compare_digest(expected.encode(), request.scope["path"].encode()):
        return start_demo(study)
    return notice("This link is not valid", "Please ask whoever sent it for a new one.", 403)


def signature(purpose: str) -> str:
    key = os.environ["OTREE_SECRET_KEY"].encode()
    return hmac.new(key, purpose.encode(), "sha256").hexdigest()[:16]
