"""Links that start a demo in one click. Each is signed, and opens that demo and nothing else."""

from starlette.requests import Request
from starlette.responses import Response

from coordlab.server.configs import studies
from coordlab.server.links import signer
from coordlab.server.otree_internals.arrivals import start_demo


def demo_paths() -> dict[str, str]:
    return {
        name: signer().demo_path(name)
        for name, settings in studies().items()
        if settings.demo and settings.full_group() == 1
    }


def try_demo(request: Request) -> Response:
    return start_demo(request.path_params["study"])
