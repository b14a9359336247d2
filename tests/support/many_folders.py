"""many_folders.py FOLDER COUNT FILE...: copies the files into FOLDER/00000, FOLDER/00001 and so on.

Each "@@@@@" in a file's name or bytes becomes the folder's number, so that every folder has
libraries of its own. With FOLDER ending in "/.", all copies go into that one folder."""

import sys
from pathlib import Path

MARK = "@@@@@"

top, count, *names = sys.argv[1:]
files = {Path(name).name: Path(name).read_bytes() for name in names}
for index in range(int(count)):
    number = f"{index:05}"
    folder = Path(top) if top.endswith("/.") else Path(top, number)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        copy = folder / name.replace(MARK, number)
        copy.write_bytes(content.replace(MARK.encode(), number.encode()))
        copy.chmod(0o755)
