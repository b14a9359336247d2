# Faults and sizes that take minutes.

load ../support/common
load ../support/faults

@test "a kill, a full disk or an I/O error at every system call loses nothing" {
	inject_faults 1
}

@test "a bundle past 4 GiB packs, verifies and starts in little memory" {
	[ "$(df --output=avail -BG . | tr -dc 0-9)" -gt 12 ] || skip "it takes 12 GB of disk"
	openssl enc -aes-128-ctr -pbkdf2 -k 1 </dev/zero 2>/dev/null | head -c 4400M >large
	sum=$(tail -c 1M large | cksum)
	(ulimit -v 1000000 && holdall pack tail --add large --level fast -o bundle)
	rm large
	[ "$(stat -c %s bundle)" -gt $((1 << 32)) ]
	holdall verify bundle
	expect "$(ulimit -v 1000000 && ./bundle -c 1M "$PWD/large" | cksum)" "$sum"
}

@test "a bundle of 200,000 files" {
	mkdir -p data/{1..200}
	for folder in data/*; do (cd "$folder" && seq 1000 | xargs touch); done
	holdall pack find --add data -o bundle
	./bundle --version
	expect "$(find "$(tree_of ./bundle)$PWD/data" -type f | wc -l)" 200000
}
