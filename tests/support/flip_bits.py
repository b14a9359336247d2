"""flip_bits.py HOLDALL BUNDLE COUNT: flips random bits after the stub, one at a time.

The bundle prints its own data file, so changed content would show.
"""

import os
import random
import shutil
import struct
import subprocess
import sys
from pathlib import Path

holdall, bundle, count = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
original = bundle.read_bytes()
stub, payload = struct.unpack("<2Q", original[-88:-72])
right = subprocess.run([bundle.absolute()], capture_output=True, check=True).stdout
chance = random.Random(1)
refused = 0
for round in range(count):
    # The tail is small, and would hardly be hit otherwise.
    at = chance.randrange(stub + payload if round % 4 == 0 else stub, len(original))
    changed = bytearray(original)
    changed[at] ^= 1 << chance.randrange(8)
    bundle.write_bytes(changed)
    subprocess.run(["chmod", "-Rf", "u+w", os.environ["HOLDALL_CACHE"]])
    shutil.rmtree(os.environ["HOLDALL_CACHE"], ignore_errors=True)
    assert subprocess.run([holdall, "verify", bundle], capture_output=True).returncode == 1, at
    start = subprocess.run([bundle.absolute()], capture_output=True)
    assert (start.returncode, start.stdout) in [(125, b""), (0, right)], (at, start)
    refused += start.returncode == 125
print(f"verify caught all {count}; {refused} starts refused, and the rest ran unchanged content")
