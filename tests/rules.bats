# The format of rules, through --rules. rules_built_in.bats has a test for each built-in rule.
# shellcheck disable=SC2016

load support/common
load support/rules

# A program with the library libshape, which has a plug-in and a palette.
put_shapes() {
	setup_root
	put_program "$P/bin/app" "$L/libshape.so.2"
	put "$L/shape-2/circle" "$P/share/shape/palette"
}

# refuses_rule MESSAGE LINE...: a file of these lines is refused so, and nothing is written.
refuses_rule() {
	printf '%s\n' "${@:2}" >mine.ini
	refuses 1 "mine.ini:$1" holdall pack /usr/bin/true --rules mine.ini -o bundle
	[ ! -e bundle ]
}

# refuses_line MESSAGE LINE: likewise, as the last line of a rule that is otherwise sound.
refuses_line() {
	refuses_rule "4: $1" '[mine]' 'file = ^(.*)/true$' 'library = libm.so.6' "$2"
}

@test "the rules of several files add up, and say why a file is there" {
	put_shapes
	cat >plug-ins.ini <<-'END'
		[Shape's plug-ins]
		file = ^(.*)/libshape\.so\.([0-9]+)$
		add = \1/shape-\2
	END
	cat >data.ini <<-'END'
		[Shape's palette]
		fallback = \f/palette
		folder = \1/share/missing \1/share/shape
		exists = \1/${LIB}/libshape.so.2
		file = ^(.*)/bin/app$
	END
	pack_root "$P/bin/app" --rules plug-ins.ini --rules data.ini
	expect_files_of "Shape's plug-ins" "$L/shape-2/circle"
	expect_files_of "Shape's palette" "$P/share/shape/palette"
	expect "$(./bundle fopen "$P/share/shape/palette")" packed
	put_on_host "$P/share/shape/palette"
	put_on_host "$L/shape-2/circle"
	expect "$(./bundle fopen "$P/share/shape/palette") $(./bundle fopen "$L/shape-2/circle")" "host packed"
}

@test "a recipe names rules that lie beside it" {
	put_shapes
	mkdir project
	printf '%s\n' '[plug-ins]' 'file = ^(.*)/libshape' 'add = \1/shape-2' >project/shape.ini
	printf '%s\n' '[bundle]' "program = $P/bin/app" 'rules = shape.ini' >project/recipe.ini
	pack_root --recipe project/recipe.ini
	expect_files_of plug-ins "$L/shape-2/circle"
}

@test "a user's rule comes before a built-in one, and may have its name" {
	setup_root
	put_program "$P/bin/python3" "$L/libxkbcommon.so.0"
	put /usr/share/X11/xkb/rules/evdev
	printf '%s\n' '[isolated]' 'file = /python3$' 'arg = -I ${ROOT}' \
		'[keyboard layouts]' 'imports = fopen' 'library = libnothing.so.1' >mine.ini
	pack_root "$P/bin/python3" --rules mine.ini
	expect_field '.entries[0].arguments' '["-I","${ROOT}"]'
	expect_files_of "keyboard layouts"
}

@test "CRLF, a BOM, letter case, tabs and blank lines change nothing" {
	put_shapes
	printf '%s\n' '[shapes]' 'file = ^(.*)/bin/app$' 'only = dynamic-programs' 'driver = opencl' \
		'add = \1/share/shape \1/${LIB}/shape-2' 'expect = \1/index : there is no index' >clean.ini
	printf '%b\r\n' '\xef\xbb\xbf[shapes]  ' '' 'FILE=^(.*)/bin/app$ ' '; a comment' 'Only\t=\tDynamic-Programs' \
		'Driver = OpenCL' 'Add =' '  \\1/share/shape  \t\\1/${LIB}/shape-2' '' 'expect = \\1/index' \
		'\t: there is' '\tno index' >saved.ini
	pack_root "$P/bin/app" --rules clean.ini
	expect_files_of shapes "$L/shape-2/circle" "$P/share/shape/palette"
	expect_field .drivers '["opencl"]'
	mv bundle clean
	pack_root "$P/bin/app" --rules saved.ini
	cmp bundle clean
	expect "$(cat warnings)" "holdall: warning: there is no index"
}

@test "a file that contains no rules is refused" {
	refuses 1 "cannot read the rules missing.ini: No such file" holdall pack /usr/bin/true --rules missing.ini
	refuses 1 "cannot read .: Is a directory" holdall pack /usr/bin/true --rules .
	printf '[mine]\n# file = true\n' >empty.ini
	refuses 1 "empty.ini contains no rule" holdall pack /usr/bin/true --rules empty.ini
	printf '[mine]\nfile = true\n' | iconv -t UTF-16 >wide.ini
	refuses 1 "wide.ini:1: the line is not text" holdall pack /usr/bin/true --rules wide.ini
}

@test "a rule of the wrong shape is refused with its line" {
	refuses_rule "1: 'file' is outside any rule; start a rule with its name" 'file = true'
	refuses_rule "2: expected 'key = value'" '[mine]' 'add /usr/share/misc'
	refuses_rule "3: the rule [mine] has no condition; add one of file, only," '' '[mine]' 'add = /usr/share/misc'
	refuses_rule "2: the rule [mine] has no action; add one of library, add," '[mine]' 'file = true' 'skip = *.a'
	refuses_rule "6: the rule at line 2 is named [a] too" '[a]' 'file = a' '[b]' 'file = b' '[a]' 'file = c'
	refuses_line "unknown key 'ad'; the keys are file, only," 'ad = /usr/share/misc'
	refuses_line "'add = /opt' is indented, so it continues 'library'" '  add = /opt'
	refuses_line "file: the rule already has a 'file' expression" 'file = false'
	refuses_line "add: the key has no value" 'add ='
}

@test "a value that would never match is refused with its line" {
	refuses_rule '2: file: *.so: Invalid preceding regular expression; write an extended' '[mine]' 'file = *.so'
	refuses_line 'only: static: invalid value; choose static-programs' 'only = static'
	refuses_line 'only: dynamic-programs: no program is both' 'only = static-programs dynamic-programs'
	refuses_line 'driver: metal: unknown kind of driver; the kinds are cuda, opengl' 'driver = cuda metal'
	refuses_line 'setting: fonts: unknown setting' 'setting = fonts /usr/share/fonts'
	refuses_line 'setting: locales requires a directory' 'setting = locales'
	refuses_line 'setting: name-services takes no directory' 'setting = name-services /etc'
	refuses_line 'certificates: yes: expected redirect, or an environment variable' 'certificates = yes'
	refuses_line 'prefer-host: expected a packed file, followed by' 'prefer-host = \1/store'
	refuses_line 'prefer-host: \1/other: a path on the host must be absolute' 'prefer-host = \1/store \1/other'
	refuses_line "expect: expected 'PATTERN... : WARNING'" 'expect = \1/index'
	refuses_line 'imports: /lib/libz.so: expected a symbol' 'imports = /lib/libz.so'
	refuses_line 'library: libz.so.*: a soname cannot be a pattern' '	libz.so.*'
	refuses_line 'skip: demos: the pattern cannot match any path' 'skip = demos'
	refuses_line 'add: share/misc: the path is not absolute' 'add = /opt share/misc'
	refuses_line 'add: ~/.fonts: the path is not absolute' 'add = ~/.fonts'
	refuses_line 'add: /opt,: it ends in a comma' 'add = /opt, /srv'
	refuses_line 'add: "/opt" would never match (its quotes' 'add = "/opt"'
	refuses_line 'contains: /opt # data would never match (the comment' 'contains = /opt # data'
}

@test "a reference to nothing is refused with its line" {
	refuses_line 'add: /usr/${lib}/x: unknown ${KEY}; a rule can use only ${LIB}' 'add = /usr/${lib}/x'
	refuses_line 'add: /usr/${LIB: "${" must be followed by a name' 'add = /usr/${LIB'
	refuses_line 'arg: ${}: "${" must be followed by a name' 'arg = ${}'
	refuses_line "hide: \\2/x: the expression of 'file' has no group 2" 'hide = \2/x'
	refuses_line 'add: \f/x: \f is not defined here' 'add = \f/x'
	refuses_line 'folder: \f/x: \f is not defined here' 'folder = /opt \f/x'
	refuses_rule "3: add: \\1/x: \\1 refers to a group of 'file', but the rule has no 'file'" '[mine]' 'imports = fopen' 'add = \1/x'
}
