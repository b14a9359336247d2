# follow PAGE [HEADING...]: runs a page's sh blocks in order, as its reader would, or only those
# under these headings. RUNNER is a command to run them under. CI itself runs the make lines.
follow() {
	local page=$REPOSITORY/$1 heading
	mkdir -p build
	ln -sf "$HOLDALL" "$REPOSITORY/scripts/holdall-make-root" build/
	{
		[ $# -gt 1 ] || cat "$page"
		for heading in "${@:2}"; do
			sed -n "/^## $heading\$/,/^## /p" "$page"
		done
	} | sed -n '/^```sh$/,/^```$/{/^```\|^make /!p}' >steps
	[ -s steps ]
	# shellcheck disable=SC2086
	PATH=$PWD/build:$PATH run -0 ${RUNNER:-} bash -e steps
}
