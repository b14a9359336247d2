# Checks of the redirect library's wrappers against one libc. CC names its compiler.

make_folder_for_wrappers() {
	mkdir -p "$1"/{data/empty,partly-added}
	echo packed | tee "$1"/data/file "$1"/partly-added/{hosts,packed} >/dev/null
	ln -s file "$1/data/link"
	ln -s missing "$1/data/broken"
	library "$1/data/libgreet.so" greet hello
	echo 'int main(void) { return 7; }' | ${CC:-cc} -xc -o "$1/data/run" -
}

# wrappers_act_natively: each function gives in a bundle, with the files gone, what
# it gives on a read-only mount of them. WITHIN is a prefix for both runs.
wrappers_act_natively() {
	local zone=()
	[[ ${CC:-} == *musl* ]] || zone=(--setenv TZ Asia/Tokyo)
	make_folder_for_wrappers place
	compile app each_wrapper.c -ldl
	install -D /usr/share/zoneinfo/Asia/Tokyo zones/Asia/Tokyo
	holdall pack ./app --add ./place/data --add ./place/partly-added/packed --add ./zones \
		--map zones=/usr/share/zoneinfo --level fast -o bundle
	"${WITHIN[@]}" bwrap --dev-bind / / --ro-bind place/data "$PWD/place/data" "${zone[@]}" ./app "$PWD/place" >native
	rm -r place/data place/partly-added/packed
	"${WITHIN[@]}" bwrap --dev-bind / / --tmpfs /usr/share/zoneinfo "${zone[@]}" ./bundle "$PWD/place" >packed
	expect_in "$(cat native)" $'open(F0): done [0]\n'
	expect_in "$(cat native)" $'open(F1): error 30 [0]\n'
	diff native packed
	rm -r place
}

# wrappers_are_complete MACHINE LIBC...: see the script.
wrappers_are_complete() {
	python3 "$REPOSITORY/tests/support/check_wrappers.py" "${HOLDALL%/*}/redirect-$1.so" "${@:2}"
}
