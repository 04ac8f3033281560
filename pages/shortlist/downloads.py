"""Files that say what the screen says."""

import base64
import json
import secrets

import streamlit as st

from core.i18n import N_, _
from core.shortlist import export
from core.shortlist.shortlist import Shortlist

_FILES = {
    "shortlist.html": (N_("Report for a committee"), export.as_report),
    "shortlist.xlsx": (N_("Excel workbook"), export.as_xlsx),
    "shortlist.csv": (N_("CSV file"), export.as_csv),
}
_ASKED = "shortlist_download"
# The comment makes each script a new one, which the browser runs even if the file is the same.
_SAVE = """<script>/* {nonce} */ {{
  const bytes = Uint8Array.from(atob("{content}"), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], {{ type: "application/octet-stream" }}));
  Object.assign(document.createElement("a"), {{ href, download: {name} }}).click();
}}</script>"""


def download_buttons(shortlist: Shortlist) -> None:
    """`st.download_button` would give the file of the run before, without a budget that was typed just before."""
    for name, (label, _write) in _FILES.items():
        st.button(_(label), on_click=st.session_state.update, args=({_ASKED: name},), icon=":material/download:")
    if asked := st.session_state.get(_ASKED):
        content = base64.b64encode(_FILES[asked][1](shortlist)).decode()
        script = _SAVE.format(nonce=secrets.token_hex(4), content=content, name=json.dumps(asked))
        st.html(script, width="content", unsafe_allow_javascript=True)
        del st.session_state[_ASKED]
