import asyncio
from concurrent.futures import ThreadPoolExecutor

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit.web.server.server_util import is_url_from_allowed_origins

from lc_app.server.privacy import keep_data_private


def test_a_large_upload_stays_in_memory():
    async def body():
        yield (
            b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n' + b"1" * 5_000_000 + b"\r\n--b--"
        )

    keep_data_private()
    parser = MultiPartParser(Headers({"content-type": "multipart/form-data; boundary=b"}), body())
    with ThreadPoolExecutor() as pool:  # the browser tests keep an event loop running on this thread
        file = pool.submit(asyncio.run, parser.parse()).result()["f"].file
    assert file.name is None


def test_a_foreign_page_makes_the_server_look_nothing_up(monkeypatch):
    attempts = []
    monkeypatch.setattr("socket.socket.connect", lambda _, address: attempts.append(address))
    monkeypatch.setattr("streamlit.net_util._make_blocking_http_get", lambda url, **_: attempts.append(url))
    keep_data_private()
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert attempts == []
