"""Serves the picture that a study names, such as the name game's face, to its participants."""

from starlette.requests import Request
from starlette.responses import Response

from study.materials import file_of
from study.runtime import hub, store


def picture(request: Request) -> Response:
    hosted = hub.host(request.path_params["session"])
    if hosted and request.path_params["participant"] in hosted.session.people:
        settings, files = hosted.session.settings, hosted.session.opened.files
        for name in (name for name in settings.pictures if getattr(settings, name)):
            file = file_of(store, files, settings, name)
            return Response(file.content, media_type=file.kind)
    return Response(status_code=404)
