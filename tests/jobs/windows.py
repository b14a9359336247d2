#!/usr/bin/python3
"""windows.py find|close PATTERN: fails unless a window with such a title is shown.

`close` also asks each such window to close, as its button would.
"""

import re
import sys

from Xlib import X, display
from Xlib.protocol.event import ClientMessage

action, pattern = sys.argv[1:]
server = display.Display()


def is_wanted(window):
    if window.get_attributes().map_state != X.IsViewable:
        return False
    for name in "_NET_WM_NAME", "WM_NAME":
        title = window.get_full_property(server.intern_atom(name), X.AnyPropertyType)
        if title:
            return re.search(pattern.encode(), title.value)
    return False


windows = list(filter(is_wanted, server.screen().root.query_tree().children))
if action == "close":
    for window in windows:
        request = ClientMessage(
            window=window,
            client_type=server.intern_atom("WM_PROTOCOLS"),
            data=(32, [server.intern_atom("WM_DELETE_WINDOW"), X.CurrentTime, 0, 0, 0]),
        )
        window.send_event(request)
    server.sync()
sys.exit(0 if windows else 1)
