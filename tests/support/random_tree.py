"""random_tree.py SEED FOLDER: makes a tree with awkward names, sizes, twins and links."""

import os
import random
import sys

chance = random.Random(int(sys.argv[1]))
PIECES = [b"a", b"B", b" ", b":", b"\n", b"\xff", b"\x1b[2J", b"$", b"*", b"\\", b"-", b".x"]
PIECES += ["é".encode(), "e\u0301".encode(), b"._", b"n" * 60]
SIZES = [0, 1, 511, 512, 513, 65536, (1 << 20) - 1, 1 << 20, (4 << 20) + 1]
folders, files = [os.fsencode(sys.argv[2])], []
os.mkdir(folders[0])
for number in range(60):
    folder = chance.choice(folders)
    path = folder + b"/" + b"".join(chance.choices(PIECES, k=3)) + b"%d" % number
    kind = chance.random()
    if kind < 0.2:
        os.mkdir(path)
        folders.append(path)
    elif kind < 0.35:
        os.symlink(os.path.relpath(chance.choice(files + [folder + b"/absent"]), folder), path)
    elif kind < 0.45 and files:
        os.link(chance.choice(files), path)
    else:
        size = chance.choices(SIZES, weights=[4] * 6 + [1] * 3)[0]
        with open(path, "wb") as file:
            file.write(chance.choice([chance.randbytes, bytes])(size))
        os.chmod(path, chance.choice([0o644, 0o755]))
        files.append(path)
