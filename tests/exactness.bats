# Promises 3 and 4: a bundle is exact, and packing runs nothing.

load support/common

make_project() {
	library "$1/lib/libgreet.so" greet hello -s
	caller "$1/app" greet "$1/lib/libgreet.so" '-Wl,-rpath,$ORIGIN/lib' -s
	mkdir -p "$1/data/empty"
	seq 2000000 >"$1/data/large"
	seq 30000 >"$1/data/small"
	ln -s small "$1/data/link"
}

@test "times, owners, umask, hard links, folder and cores do not change a byte" {
	make_project one
	cp one/data/small one/data/twin
	(umask 077 && mkdir -p else/where && cp -r one else/where/two)
	ln -f else/where/two/data/small else/where/two/data/twin
	find else -exec touch -h -d 2001-02-03 {} +
	[ "$(id -u)" != 0 ] || chown -hR 1234:1234 else
	holdall pack one/app --add one/data --map one=/app -o first
	cd else/where/two
	TZ=Asia/Tokyo LC_ALL=C.UTF-8 taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" \
		"$HOLDALL" pack ./app --add data --map .=/app -o ../../../second
	cd ../../..
	cmp first second
	expect "$(./second)" hello
	expect_in "$(files_of first)" /app/lib/libgreet.so
}

@test "any change of content or option changes the id" {
	echo one >data
	for change in true 'sed -i s/one/two/ data' 'chmod +x data'; do
		$change
		holdall pack jq --add data -o bundle
		holdall inspect bundle --json | jq .id
	done >ids
	holdall pack jq --add data --env A=1 -o bundle
	holdall inspect bundle --json | jq .id >>ids
	expect "$(sort -u ids | wc -l)" 4
}

@test "every file is byte-identical to its original, unless inspect lists a repair" {
	library lib/libgreet.so greet hello -Wl,-rpath,/opt/elsewhere
	caller app greet lib/libgreet.so /usr/lib/x86_64-linux-gnu/libX11.so.6
	holdall pack ./app -L lib -o bundle
	holdall inspect bundle --json >json
	jq -r '.files[] | select(.path | startswith("/.holdall") | not) | "\(.sha256)  \(.path)"' json >sums
	run sha256sum --quiet -c sums
	expect "$(sed -n 's/: FAILED//p' <<<"$output")" "$(jq -r '.repairs[].path' json)"
	expect "$(jq -r '.repairs[].path | sub(".*/"; "")' json | sort | xargs)" "ld-linux-x86-64.so.2 libgreet.so"
	expect_in "$(holdall inspect bundle)" "no longer searches the host's /opt/elsewhere"
}

@test "each level gives the same files, and small is the smallest" {
	for level in fast default small; do
		holdall pack jq --level $level -o $level
		expect "$(./$level -n 6*7)" 42
	done
	expect "$(stat -c '%s %n' fast default small | sort -n | cut -d' ' -f2 | xargs)" "small default fast"
	expect "$(holdall inspect fast --json | jq .files)" "$(holdall inspect small --json | jq .files)"
}

@test "stock zstd and tar read the payload from the offset that inspect prints" {
	make_project project
	cp project/data/large project/data/large-twin
	touch "project/data/$(printf 'long%.0s' {1..50})" project/data/$'caf\xe9' project/data/._apple
	holdall pack project/app --add project --map project=/app -o bundle
	offset=$(holdall inspect bundle | sed -n 's/^payload.* offset //p')
	mkdir out
	tail -c +$((offset + 1)) bundle | zstd -d >payload.tar
	tar -xf payload.tar -C out
	diff -r --no-dereference project out/app
	holdall extract bundle extracted
	diff -r --no-dereference project/data extracted/app/data
}

@test "damage anywhere after the stub stops a first start, and verify finds it in the stub too" {
	pack_probe
	read -r offset payload size < <(holdall inspect bundle --json | jq -r '"\(.payload.offset) \(.payload.size) \(.size)"')
	end=$((offset + payload))
	for at in $offset $((offset + 500)) $((offset + payload / 2)) $((end - 1)) $end $((end + 40)) \
		$((size - 100)) $((size - 88)) $((size - 50)) $((size - 20)) $((size - 16)) $((size - 1)); do
		cp bundle damaged
		flip_bit damaged "$at"
		refuses 125 damaged ./damaged
		refuses 1 'fresh copy' holdall verify damaged
		expect_silent find . -path './cache/*' -type f -name probe
	done
	cp bundle damaged
	flip_bit damaged $((offset - 1))
	refuses 1 'the stub does not match' holdall verify damaged
}

@test "a truncated, stripped or lengthened bundle exits 125, even with its tree cached" {
	pack_probe
	./bundle
	head -c -1 bundle >short
	head -c -500000 bundle >half
	cat bundle probe >long
	strip -o stripped bundle
	chmod +x short half long
	for file in short half long stripped; do
		refuses 125 'get a fresh copy' ./$file
	done
}

@test "packing starts no process and maps nothing of its input as code" {
	needs_ptrace
	make_project project
	strace -f -y -o trace -e trace=execve,execveat,fork,vfork,mmap "$HOLDALL" pack project/app --add project -o bundle
	# Only rpm can read its database, which a host may have.
	expect "$(grep -v '\["rpm", ' trace | grep -c 'exec.*(\|fork(')" 1
	grep -q 'mmap(.*project/lib/libgreet.so' trace
	expect "$(grep PROT_EXEC trace | grep -c project)" 0
}
