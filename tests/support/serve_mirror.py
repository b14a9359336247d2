"""serve_mirror.py FOLDER PORT-FILE: serves FOLDER as /debian, and FOLDER-security beside it.

It is also a proxy, for itself only. It prints each request. While the file ./stall exists,
it sends only half of a .deb and waits.
"""

import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        url = urlsplit(self.path)
        path = Path(unquote(url.path).replace("/debian", sys.argv[1], 1))
        if url.hostname not in (None, "127.0.0.1") or not path.is_file():
            self.send_error(404)
            return
        data = path.read_bytes()
        start = int(self.headers.get("Range", "bytes=0-")[len("bytes=") : -1])
        if path.suffix != ".deb":
            start = 0
        print(path, "from", start, "by proxy" if url.hostname else "", flush=True)
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        half = (start + len(data)) // 2
        self.wfile.write(data[start:half])
        while path.suffix == ".deb" and Path("stall").exists():
            time.sleep(0.05)
        self.wfile.write(data[half:])

    def log_message(self, *arguments):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
server.handle_error = lambda *arguments: None
Path(sys.argv[2]).write_text(str(server.server_port))
server.serve_forever()
