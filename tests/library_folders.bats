# Bundles with more library folders than a library path can hold.

load support/common
load support/library_folders

@test "plug-ins that find their libraries by \$ORIGIN" {
	closed_with 500 '$ORIGIN'
}

@test "plug-ins that find their libraries by an absolute path" {
	closed_with 500 "$PWD/lib/@@@@@"
}

@test "plug-ins under musl, which has no RPATH that goes first" {
	CC=musl-gcc closed_with 500 '$ORIGIN'
}

@test "a few folders go on the library path, and the files stay as they are" {
	closed_with 20 '$ORIGIN'
	expect "$(holdall inspect bundle --json | jq '[.repairs[] | select(.path | test("plugin"))] | length')" 0
}

@test "a library that is reached through a link still gets what lies beside it" {
	library 'libown@@@@@.so' own own
	library 'libmiddle@@@@@.so' middle middle -DNEXT=own 'libown@@@@@.so' '-Wl,-rpath,$ORIGIN'
	library plugin.so plugin plugin -DNEXT=middle 'libmiddle@@@@@.so' "-Wl,-rpath,$PWD/lib/@@@@@"
	many_folders lib 50 plugin.so 'libmiddle@@@@@.so' 'libown@@@@@.so'
	pack_probe --add lib
	rm -r lib
	expect "$(./bundle dlopen "$PWD/lib/00049/plugin.so" plugin)" "plugin middle own"
}

@test "each of many added folders serves its libraries by name" {
	library 'libown@@@@@.so' own own
	many_folders lib 50 'libown@@@@@.so'
	local additions=()
	for folder in lib/*; do additions+=(--add "$folder"); done
	pack_probe "${additions[@]}"
	rm -r lib
	expect "$(./bundle dlopen libown00049.so own)" own
}

@test "plug-ins in many folders keep their own libraries of one name" {
	library libown.so own 'own@@@@@'
	library plugin.so plugin plugin -DNEXT=own libown.so '-Wl,--enable-new-dtags,-rpath,$ORIGIN'
	library decoy/libown.so own decoy
	many_folders lib 50 plugin.so libown.so
	pack_probe --add lib
	rm -r lib
	for number in 00000 00020 00049; do
		expect "$(LD_LIBRARY_PATH=$PWD/decoy ./bundle dlopen "$PWD/lib/$number/plugin.so" plugin)" "plugin own$number"
	done
}
