# Small roots with stand-ins for what the rules look for.
#
# The root's prefix $P and its library folder $L lie in the test's folder, so that a test can also
# make the host's files at those paths.

SYSTEM_LIB=/usr/lib/x86_64-linux-gnu

setup_root() {
	P=$PWD/usr
	L=$P/lib/x86_64-linux-gnu
	mkdir -p "root$SYSTEM_LIB" root/lib64 "root$L"
	ln -s usr/lib root/lib
	cp "$SYSTEM_LIB"/{libc.so.6,ld-linux-x86-64.so.2} "root$SYSTEM_LIB"
	ln -s "$SYSTEM_LIB/ld-linux-x86-64.so.2" root/lib64
}

# put PATH...: files in the root that hold the word "packed".
put() {
	local path
	for path; do
		mkdir -p "root${path%/*}"
		echo packed >"root$path"
	done
}

# put_libraries PATH...
put_libraries() {
	local path
	for path; do
		library "root$path" greet hello
	done
}

# put_program PATH [LIBRARY|FLAG...]: tests/fixtures/path_user.c, which needs these libraries. Those
# that the root lacks are made. IMPORTS names a function that it imports, and HOLDS a string in it.
put_program() {
	local program=$1 word flags=()
	for word in "${@:2}"; do
		if [[ $word == /* ]]; then
			[ -e "root$word" ] || put_libraries "$word"
			flags+=("root$word" "-Wl,-rpath,${word%/*}")
		else
			flags+=("$word")
		fi
	done
	echo "const char held[] = \"${HOLDS:-}\";" >extra.c
	if [ -n "${IMPORTS:-}" ]; then
		echo "void $IMPORTS(void); void *imported = $IMPORTS;" >>extra.c
		library "root$L/libimported.so" "$IMPORTS" hello
		flags+=("root$L/libimported.so" "-Wl,-rpath,$L")
	fi
	compile "root$program" path_user.c extra.c "${flags[@]}"
}

# pack_root PROGRAM [OPTION...]: makes ./bundle, ./bundle.json and ./warnings.
pack_root() {
	holdall pack --minimal --level fast --from root -o bundle "$@" 2>warnings || { cat warnings && false; }
	holdall inspect --json bundle >bundle.json
}

# pack_user_of [LIBRARY|FLAG...]: packs a program that needs these.
pack_user_of() {
	put_program "$P/bin/app" "$@"
	pack_root "$P/bin/app"
}

# expect_files_of RULE [PATH...]: these are all the files that the bundle has because of the rule.
expect_files_of() {
	expect "$(jq -r --arg rule "$1" '.files[] | select(.reason == $rule) | .path' bundle.json | sort)" \
		"$(printf '%s\n' "${@:2}" | sort)"
}

# expect_field FILTER JSON: a part of what `inspect` says.
expect_field() {
	expect "$(jq -c "$1" bundle.json)" "$2"
}

put_on_host() {
	mkdir -p "${1%/*}"
	echo host >"$1"
}

# expect_hidden FOLDER...: the bundle does not see what the host has there.
expect_hidden() {
	local folder
	for folder; do
		put_on_host "$folder/hosts-file"
		run -1 ./bundle fopen "$folder/hosts-file"
	done
	put_on_host "$PWD/elsewhere/file"
	expect "$(./bundle fopen "$PWD/elsewhere/file")" host
}
