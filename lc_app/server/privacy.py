"""What keeps data private where Streamlit and Starlette have no setting. It rests on their private parts."""

import sys
from importlib.metadata import version
from operator import attrgetter

from starlette.formparsers import MultiPartParser
from streamlit import net_util, runtime
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState, SessionState


def keep_data_private() -> None:
    """Stops the program if a library has changed, since setting a name that nothing reads would fail silently."""
    session = SafeSessionState(SessionState(), lambda: None)
    for owner, name, risk in (
        (MultiPartParser, "spool_max_size", "uploads could be written to disk"),
        (net_util, "get_external_ip", "it could contact another computer"),
        (net_util, "get_internal_ip", "it could contact another computer"),
        (session, "_state._new_widget_state.widget_metadata", "closed data could stay in memory"),
    ):
        try:
            attrgetter(name)(owner)
        except AttributeError:
            sys.exit(
                f"The dashboard was not started: with Streamlit {version('streamlit')} and Starlette "
                f"{version('starlette')}, {risk}. Install the versions in requirements.txt."
            )
    # Starlette would write an upload of over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize
    # Streamlit would ask an outside service for this machine's address when a foreign page connects.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def empty_session(state: SafeSessionState) -> None:
    """Streamlit holds on to the last closed session, and has no public call that empties one."""
    state._state.clear()
    state._state._new_widget_state.widget_metadata.clear()


def redraw(session_id: str) -> None:
    """Another tab's page, from the server's own thread. Streamlit has no public call for it."""
    if info := runtime.get_instance()._session_mgr.get_active_session_info(session_id):
        info.session.request_rerun(ClientState(page_script_hash=info.session._client_state.page_script_hash))


def forget_old_widgets() -> None:
    """At the end of a page. Streamlit keeps the callbacks of every widget it has drawn, and with them closed files."""
    if context := get_script_run_ctx():
        known, drawn = (
            context.session_state._state._new_widget_state.widget_metadata,
            context.shared.widget_ids_this_run,
        )
        for widget in [key for key, each in known.items() if key not in drawn and not each.persist_state]:
            del known[widget]
