# What is particular to the tool on AArch64.

load ../support/common

@test "the kernel and the tool are AArch64's, and so is what it packs" {
	expect "$(uname -m)" aarch64
	holdall pack jq -o bundle
	expect "$(holdall inspect bundle --json | jq -r .arch)" aarch64
	expect "$(holdall test bundle -- -n '6 * 7' | head -n 1)" 42
	expect "$(findings 0 bundle)" ""
}

@test "the doctor names an x86-64 bundle's machine, and this one's" {
	run -1 holdall doctor "$REPOSITORY/tests/formats/2.holdall"
	expect_in "$output" 'it is for x86_64, and this machine is aarch64'
}

@test "a 32-bit Arm program is not traced in silence" {
	# A static ELF file for 32-bit Arm that only calls exit(0).
	python3 -c 'import struct, sys
header = struct.pack("<4s3B9x2H5I6H", b"\x7fELF", 1, 1, 1, 2, 40, 1, 0x10054, 52, 0, 0x5000000, 52, 32, 1, 0, 0, 0)
segment = struct.pack("<8I", 1, 0, 0x10000, 0x10000, 96, 96, 5, 0x10000)
sys.stdout.buffer.write(header + segment + struct.pack("<3I", 0xE3A00000, 0xE3A07001, 0xEF000000))' >old
	chmod +x old
	./old
	refuses 1 'not for x86-64, i386 or AArch64' holdall pack dash --trace -o bundle -- -c './old 2>/dev/null & wait'
	[ ! -e bundle ]
}
