# A write lasts or fails, and never changes a packed file.

load support/common

make_data() {
	mkdir -p "$1/empty"
	echo packed >"$1/file"
	ln -s file "$1/link"
}

# Lists all that a write could change in a folder.
state_of() {
	find "$1" -printf '%P %y %m %s %T@ %n\n' | sort
}

# outcomes COMMAND...: the different outcomes of writer's attempts.
outcomes() {
	local printed
	printed=$("$@") || return
	awk -F': ' '{ print $NF }' <<<"$printed" | sort -u | paste -sd ';'
}

REFUSED='Read-only file system'

# all_refused FOLDER COMMAND...
all_refused() {
	expect "$(outcomes "${@:2}" descriptor "$1")" "$REFUSED"
	expect "$(outcomes "${@:2}" working "$1")" "$REFUSED"
	expect "$(outcomes "${@:2}" path "$1/")" "$REFUSED"
}

@test "every way to write into the tree fails, by any path and under each libc" {
	for compiler in cc "cc -m32" "cc -m32 -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64" musl-gcc; do
		rm -rf data
		make_data data
		CC=$compiler compile app writer.c
		holdall pack ./app --add data -o bundle
		rm -r data
		run -2 ./bundle
		packed=$(tree_of ./bundle)$PWD/data
		before=$(state_of "$packed")
		all_refused "$PWD/data" ./bundle
		expect "$(state_of "$packed")" "$before"
	done
}

pack_writer() {
	make_data data
	compile app writer.c
	holdall pack ./app --add data -o bundle
	run -2 ./bundle
	packed=$(tree_of ./bundle)$PWD/data
}

@test "so it does by the tree's own path, and where the host has the folder too" {
	pack_writer
	before=$(state_of "$packed" && state_of data)
	all_refused "$packed" ./bundle
	all_refused "$PWD/data" ./bundle
	expect "$(state_of "$packed" && state_of data)" "$before"
}

@test "the same calls succeed on the host, and in an extracted tree" {
	pack_writer
	holdall extract bundle tree
	for how in descriptor working path; do
		make_data "native-$how"
		make_data "host-$how"
		native=$(./app $how "native-$how/")
		expect_in "$native" 'done'
		expect "$(./bundle $how "host-$how/")" "$native"
	done
	expect "$(tree/run path "$PWD/data/")" "$native"
	expect "$(ls "tree$PWD/data/new7" data/file)" $'data/file\n'"tree$PWD/data/new7"
}

@test "root cannot write into the tree of a bundle with no data, through /proc/self/exe's folder" {
	needs_root
	printf '#include <stdio.h>\nint main(int n, char **a) { return !fopen(a[1], "w"); }\n' | cc -xc -o app -
	holdall pack ./app -o bundle
	./bundle outside
	run -1 ./bundle "$(tree_of ./bundle)$PWD/saved"
	[ ! -e "$(tree_of ./bundle)$PWD/saved" ]
}

@test "a relative write is refused where the packed file would hide it, and lasts elsewhere" {
	make_data data
	holdall pack sh --add data -o bundle
	run -2 ./bundle -c 'echo changed >data/file'
	run -2 ./bundle -c 'echo new >data/new'
	run -2 env -C data ../bundle -c 'echo changed >file'
	env -C data ../bundle -c 'echo new >new'
	expect "$(cat data/file data/new)" $'packed\nnew'
}

@test "Python keeps new bytecode beside the tree, and compiles a module only once" {
	mkdir project
	echo 'value = 42' >project/module.py
	holdall pack /usr/bin/python3 --add project --level fast -o bundle
	rm -r project
	code="import sys; sys.path.append('$PWD/project'); import module; print(module.value)"
	run -0 env -u PYTHONDONTWRITEBYTECODE ./bundle -vc "$code"
	expect_in "$output" "# created '$PWD/project/__pycache__/module."
	run -0 env -u PYTHONDONTWRITEBYTECODE ./bundle -vc "$code"
	expect_in "$output" "matches $PWD/project/module.py"
	tree=$(tree_of ./bundle)
	expect "$(ls "$tree$PWD/project")" module.py
	expect_in "$(ls "$tree/.holdall/hosts/caches$PWD/project/__pycache__")" module.cpython

	# As Numba does it, in a folder that has packed bytecode.
	./bundle -c 'import json, os, tempfile
folder = os.path.dirname(json.__cached__)
os.makedirs(folder, exist_ok=True)
tempfile.TemporaryFile(dir=folder).close()
with open(folder + "/f.tmp", "w") as file: file.write("compiled")
os.replace(folder + "/f.tmp", folder + "/f.nbi")'
	expect "$(./bundle -c 'import json, os; print(open(os.path.dirname(json.__cached__) + "/f.nbi").read())')" compiled
	run -1 ./bundle -c 'import json; open(json.__cached__, "w")'
	expect_in "$output" "$REFUSED"
}
