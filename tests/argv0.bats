# What a program gets as argv[0].

load support/common

pack_finder() {
	compile prefix/bin/tool named.c -DFINDS_DATA
	mkdir prefix/share
	echo found >prefix/share/data
	holdall pack prefix/bin/tool --add prefix/share -o bundle "$@"
}

@test "a program with data that it does not seek from argv[0] gets the caller's" {
	compile prefix/bin/tool named.c
	mkdir prefix/share
	echo unused >prefix/share/data
	holdall pack prefix/bin/tool --add prefix/share --arg fixed -o tool.holdall
	expect "$(./tool.holdall)" ./tool.holdall
	holdall pack ls --arg -l -o list
	expect_in "$(./list --help)" 'Usage: ./list '
}

@test "a program that seeks its data from argv[0] gets a path to itself, also through a link" {
	pack_finder
	rm -r prefix
	expect "$(./bundle)" $'found\n'"$(tree_of ./bundle)$PWD/prefix/bin/tool"
	ln -s bundle other
	run -0 ./other
	expect "${lines[0]} ${lines[1]##*/}" 'found other'
	./bundle --holdall-extract tree
	expect_in "$(tree/run)" $'found\n'
}

@test "the same in the sandbox" {
	needs_namespaces
	pack_finder --sandbox
	ln -s bundle other
	run -0 ./other
	expect "${lines[0]} ${lines[1]##*/}" 'found other'
}

@test "--argv0 overrules the choice" {
	pack_finder --argv0 caller
	run -1 ./bundle
	compile tool named.c
	holdall pack ./tool --argv0 program -o bundle
	ln -s bundle other
	expect "$(./other)" "$(tree_of ./bundle)$PWD/tool"
}

@test "a program with several names gets one of them, whatever the bundle's file is called" {
	compile bin/dot named.c
	ln -s dot bin/neato
	ln bin/dot bin/fdp
	holdall pack bin/dot
	expect "$(./dot.holdall)" dot
	expect "$(holdall run dot.holdall)" dot
	for name in dot-2.43 neato fdp.holdall; do
		cp dot.holdall "$name"
	done
	expect "$(./dot-2.43) $(./neato) $(./fdp.holdall)" 'dot ./neato fdp'
	ln -s dot.holdall soft
	ln dot-2.43 hard
	expect "$(./soft) $(./hard)" './soft ./hard'
	expect "$(exec -a -login ./dot.holdall)" -login
}

@test "xz keeps the mode of the name that it was packed by, and of a link" {
	echo text | xz >text.xz
	holdall pack xzcat
	expect "$(./xzcat.holdall text.xz)" text
	ln -s xzcat.holdall unxz
	./unxz text.xz
	expect "$(cat text)" text
}

@test "make starts itself again in an empty root, by either of its names" {
	needs_namespaces
	mkdir bin
	cp "$(command -v make)" bin
	ln -s make bin/gmake
	printf 'outer:\n\t@$(MAKE) -s -f /Makefile inner\ninner:\n\t$(info inner)\n' >Makefile
	for name in make gmake; do
		holdall pack "bin/$name"
		expect "$(in_empty_root --setenv PATH /usr/bin --ro-bind Makefile /Makefile -- "$name.holdall" -f /Makefile)" inner
	done
}

@test "gcc finds its compiler proper in an empty root" {
	needs_namespaces
	holdall pack gcc --add "$(gcc -print-prog-name=cc1)" --level fast
	echo 'VALUE' >input.c
	expect "$(in_empty_root --ro-bind input.c /input.c -- gcc.holdall -E -P -DVALUE=42 /input.c)" 42
}
