# A small root with a package database, whose programs are built from tests/fixtures/finder.c.

make_root() {
	local libraries=/usr/lib/x86_64-linux-gnu
	mkdir -p root/var/lib/dpkg/info "root$libraries" root/usr/bin root/lib64
	cp -L "$libraries"/{libc.so.6,ld-linux-x86-64.so.2} "root$libraries"
	ln -s "$libraries/ld-linux-x86-64.so.2" root/lib64/
	package libc6 'Source: glibc' -- "$libraries"/{libc.so.6,ld-linux-x86-64.so.2}
}

# put PATH [TEXT]: a file in the root.
put() {
	install -Dm 644 /dev/stdin "root$1" <<<"${2:-${1##*/}}"
}

# finder PATH [STRING...] [-- FLAG...]: a program that holds these strings.
finder() {
	local path=$1 strings=
	shift
	while [ $# -gt 0 ] && [ "$1" != -- ]; do
		strings+="\"$1\","
		shift
	done
	compile "$path" finder.c "-DHELD=$strings" "${@:2}"
}

# package NAME [FIELD...] -- PATH...: records files of the root as an installed package.
package() {
	local name=$1 path
	shift
	{
		printf 'Package: %s\nStatus: install ok installed\nVersion: 1\nArchitecture: amd64\n' "$name"
		while [ "$1" != -- ]; do
			echo "$1"
			shift
		done
		shift
		echo Conffiles:
		for path; do
			[[ $path != /etc/* ]] || echo " $path $(md5sum <"root$path" | cut -d' ' -f1)"
		done
		echo
	} >>root/var/lib/dpkg/status
	for path; do
		while [ -n "$path" ]; do
			echo "$path"
			path=${path%/*}
		done
	done | sort -u >"root/var/lib/dpkg/info/$name.list"
}

# The names of the bundle's files under a pattern, on one line.
packed_names() {
	local files
	files=$(files_of "${2:-bundle}") || return
	grep -E -- "$1" <<<"$files" | grep -v '^/.holdall/' | sed 's|.*/||' | sort | xargs
}

# warning_codes ARG...: packs ./bundle, and prints the codes of the warnings on one line.
warning_codes() {
	local json
	json=$(holdall pack "$@" -o bundle --json 2>/dev/null) || return
	jq -r '[.warnings[].code] | unique | join(" ")' <<<"$json"
}
