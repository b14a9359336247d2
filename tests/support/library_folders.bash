# Plug-ins in many folders, each with a library of its own.

many_folders() {
	/usr/bin/python3 "$REPOSITORY/tests/support/many_folders.py" "$@"
}

# closed_with COUNT RUNPATH: each plug-in gets its own library, whatever the caller's path offers.
closed_with() {
	rm -rf lib
	library 'libown@@@@@.so' own own -s -Wl,-z,noseparate-code
	library plugin.so plugin plugin -s -Wl,-z,noseparate-code -DNEXT=own 'libown@@@@@.so' "-Wl,--enable-new-dtags,-rpath,$2"
	library 'decoy/libown@@@@@.so' own decoy -s -Wl,-z,noseparate-code
	many_folders lib "$1" plugin.so 'libown@@@@@.so'
	many_folders foreign/. "$1" 'decoy/libown@@@@@.so'
	compile app many_plugins.c
	expect "$(LD_LIBRARY_PATH=$PWD/foreign ./app "$PWD/lib" "$1")" "$1 of $1 foreign"

	holdall pack ./app --add lib --level fast -o bundle
	rm -r lib
	expect "$(LD_LIBRARY_PATH=$PWD/foreign ./bundle "$PWD/lib" "$1")" "0 of $1 foreign"
}
