"""Serves the picture that a study names to its participants."""

from starlette.requests import Request
from starlette.responses import Response

from coordlab.server.materials import file_of
from coordlab.server.runtime import hub, store


def picture(request: Request) -> Response:
    live = hub.host(request.path_params["session"])
    if live and request.path_params["participant"] in live.session.people:
        settings, files = live.session.settings, live.session.opened.files
        for name in (name for name in settings.pictures if getattr(settings, name)):
            file = file_of(store, files, settings, name)
            return Response(file.content, media_type=file.kind)
    return Response(status_code=404)
