# A real patch, and one whose steps suit the fuzzer's old file.

"$HOLDALL" pack jq -o old
"$HOLDALL" pack jq --env A=b -o new
"$HOLDALL" diff old new -o seeds/real >/dev/null

head -c 100 /dev/zero | tr '\0' a >part
zstd -q part
python3 - <<'END'
import struct, subprocess
data = open("part.zst", "rb").read()
checksum = int(subprocess.check_output(["xxh64sum", "part"]).split()[0], 16)
steps = struct.pack("<QIIIQ", 0, 100, 0, 100, checksum) + struct.pack("<QIIIQ", 7, 50, len(data), 100, checksum)
open("seeds/small", "wb").write(b"HOLDALL PATCH 1\n" + data + steps + bytes(64) + struct.pack("<QQ", 2, 0))
END
