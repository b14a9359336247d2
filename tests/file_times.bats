# Compiled files and their sources keep the order of their times, and bundles hold no real time.

load support/common

# pair SOURCE COMPILED [AGE OF COMPILED]: the source is a day old.
pair() {
	mkdir -p "data/$(dirname "$1")" "data/$(dirname "$2")"
	echo "$1" >"data/$1"
	head -c 5M /dev/zero >"data/$2"
	touch -d '1 day ago' "data/$1"
	touch -d "${3:-1 hour} ago" "data/$2"
}

expect_order() {
	[ "$1/share/a/match.scm" -ot "$1/ccache/a/match.go" ]
	[ "$1/share/b/match.scm" -nt "$1/ccache/b/match.go" ]
	[ "$1/mode.el.gz" -ot "$1/mode.elc" ]
	[ "$1/core.clj" -ot "$1/core__init.class" ]
}

@test "a newer compiled file stays newer and an outdated one older, in each kind of tree" {
	pair share/a/match.scm ccache/a/match.go
	pair share/b/match.scm ccache/b/match.go '2 days'
	pair mode.el.gz mode.elc
	pair core.clj core__init.class
	holdall pack true --add data -o bundle
	./bundle
	expect_order "$(tree_of ./bundle)$PWD/data"
	holdall extract bundle extracted
	expect_order "extracted$PWD/data"

	# The large files of this tree are links to those of the first.
	holdall pack false --add data -o second
	run -1 ./second
	expect_order "$(tree_of ./second)$PWD/data"
}

@test "copies whose times differ only by the order of copying give the same bundle" {
	pair mode.el mode.elc
	holdall pack true --add data -o first
	touch -d '2020-01-01 00:00:00.1' data/mode.elc
	touch -d '2020-01-01 00:00:00.4' data/mode.el
	holdall pack true --add data -o second
	cmp first second
}
