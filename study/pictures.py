"""Serves the picture that a study names, such as the name game's face, to its participants."""

from starlette.requests import Request
from starlette.responses import FileResponse, Response

from models.text_files import studies_file
from study.runtime import hub


def picture(request: Request) -> Response:
    hosted = hub.at_hand(request.path_params["session"])
    invited = hosted and request.path_params["participant"] in hosted.session.people
    if hosted and invited and (face := getattr(hosted.session.settings, "face", "")):
        return FileResponse(str(studies_file().parent / face))
    return Response(status_code=404)
