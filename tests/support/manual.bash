# follow PAGE: runs a page's sh blocks in order, as its reader would. CI itself runs its make lines.
follow() {
	mkdir -p build
	ln -sf "$HOLDALL" "$REPOSITORY/scripts/holdall-make-root" build/
	sed -n '/^```sh$/,/^```$/{/^```\|^make /!p}' "$REPOSITORY/$1" >steps
	[ -s steps ]
	PATH=$PWD/build:$PATH run -0 bash -e steps
}
