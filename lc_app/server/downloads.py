"""Serve a download to its visitor alone, and only until the data are closed.

Streamlit gives its files to whoever has the link. So it gets only a random ticket, and the content stays with the tab.
"""

import secrets
from collections.abc import Callable
from urllib.parse import quote

from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.runtime.memory_media_file_storage import _calculate_file_id

from lc_app.server import visit

MIME = "application/octet-stream"


def ticket_for(file_name: str, content: Callable[[], str | bytes]) -> Callable[[], bytes]:
    """What a download button calls when it is pressed."""
    # Closing replaces this dict, so a file that is still being made then ends up out of reach.
    downloads = visit.current().downloads

    def make() -> bytes:
        ticket = secrets.token_bytes()
        downloads[file_name] = _calculate_file_id(ticket, MIME, file_name), content()
        return ticket

    return make


def with_private_downloads(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        folder, _, name = scope.get("path", "").rpartition("/")
        is_download = scope["type"] == "http" and folder.endswith("/media") and not folder.endswith("/static/media")
        await (_response(name.partition(".")[0], HTTPConnection(scope)) if is_download else app)(scope, receive, send)

    return serve


def _response(link: str, request: HTTPConnection) -> Response:
    for tab in visit.tabs_of(request.cookies.get(visit.cookie_name())):
        for name, (its_link, content) in list(tab.downloads.items()):
            if its_link == link:
                attachment = f"attachment; filename*=utf-8''{quote(name, safe='')}"
                return Response(content, 200, {"Content-Disposition": attachment, "Cache-Control": "no-store"}, MIME)
    return Response("This link is for another browser, or has expired.", 404, media_type="text/plain")
