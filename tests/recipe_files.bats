# Reading a recipe.

load support/common

make_checkout() {
	library "$1/lib/libgreet.so" greet hello -s
	caller "$1/app" greet "$1/lib/libgreet.so" -s
	mkdir "$1/data"
	touch "$1/data/kept" "$1/data/dropped"
	cat >"$1/recipe.ini" <<-'END'
		[bundle]
		program = ./app
		library-dir = lib
		add = data
		exclude = ./data/dropped
		entry = query=jq
		env = NOTE=one ; two # three
		level = fast
	END
}

@test "two checkouts give the same bundle, from any working directory" {
	make_checkout one
	make_checkout 'else where/two'
	holdall pack --recipe one/recipe.ini -o first
	(cd 'else where/two' && holdall pack --recipe recipe.ini -o ../../second)
	ln -s 'else where/two' link
	holdall pack --recipe "$PWD/link/recipe.ini" -o third
	cmp first second
	cmp first third
	expect "$(./first)" hello
	expect "$(files_of first | grep ^/app | xargs)" "/app/app /app/data/kept /app/lib/libgreet.so"
	expect "$(./first --holdall-entry query -rn env.NOTE)" 'one ; two # three'
}

@test "CRLF, a BOM, letter case, indents, comments and blank lines read like a clean recipe" {
	make_checkout one
	holdall pack --recipe one/recipe.ini -o clean
	{
		printf '\xef\xbb\xbf; a comment\n\n'
		sed 's/bundle/ Bundle /; s/^[a-z-]* =/  \U&/; s/fast/FAST  /; s/$/\n/' one/recipe.ini
	} | sed 's/$/\r/' | head -c -4 >one/messy.ini
	holdall pack --recipe one/messy.ini -o messy
	cmp clean messy
}

@test "options add to a recipe or override it, and its output starts at its folder" {
	make_checkout one
	echo 'output = made' >>one/recipe.ini
	holdall pack --recipe one/recipe.ini --env MORE=1
	expect "$(holdall inspect one/made --json | jq '.environment | length')" 2
	holdall pack --recipe one/recipe.ini -o here
	[ -x here ]
}

@test "a recipe's trace runs in its folder, with its fixed and its trace arguments" {
	needs_ptrace
	mkdir one
	printf '#!/bin/sh\nread line <"$1"; echo "$line $2" >seen\n' >one/main
	chmod +x one/main
	echo content >one/data
	printf '[bundle]\nprogram = main\ntrace = yes\narg = ${ROOT}/app/data\ntrace-arg = two words\n' >one/recipe.ini
	holdall pack --recipe one/recipe.ini -o bundle
	expect "$(cat one/seen)" "content two words"
	expect_in "$(files_of bundle)" /app/data
}

@test "each mistake is an error with its line" {
	wrong() {
		printf '[bundle]\n\nprogram = jq\n%s\n' "$1" >recipe.ini
		refuses 1 "recipe.ini:4: $2" holdall pack --recipe recipe.ini
	}
	wrong 'colour = red' "unknown key 'colour'"
	wrong 'add = data/absent' '--add ./data/absent: No such file'
	wrong 'add = libabsent.so.1' 'libabsent.so.1: not found'
	wrong 'library-dir = absent' '-L ./absent: No such file'
	wrong 'map = absent=/x' '--map'
	wrong 'entry = x=./absent' '././absent: No such file'
	wrong 'level = max' 'level = max: unknown compression level'
	wrong 'trace = maybe' 'trace = maybe: expected yes or no'
	wrong 'program = cat' 'a recipe has only one main program'
	printf '[bundle]\nprogram = jq\ntrace = yes\ntrace = no\n' >recipe.ini
	refuses 1 "recipe.ini:4: an earlier line has turned 'trace' on" holdall pack --recipe recipe.ini
	wrong 'just words' "expected 'key = value'"
	printf '[bundle]\nprogram = absent\n' >recipe.ini
	refuses 1 'recipe.ini:2: absent: not found' holdall pack --recipe recipe.ini
	printf '[other]\nprogram = jq\n' >recipe.ini
	refuses 1 'recipe.ini:2:' holdall pack --recipe recipe.ini
	printf '[bundle]\nprogram = jq\n' | iconv -t UTF-16 >recipe.ini
	refuses 1 'save the file as UTF-8' holdall pack --recipe recipe.ini
	printf '[bundle]\rprogram = jq\r' >recipe.ini
	refuses 1 'carriage return with no line feed' holdall pack --recipe recipe.ini
	: >recipe.ini
	refuses 1 'specifies no program' holdall pack --recipe recipe.ini
	refuses 1 'cannot read the recipe' holdall pack --recipe absent.ini
	[ ! -e jq.holdall ]
}

# with_line LINE: packs a folder of keys with that line in the recipe.
with_line() {
	mkdir -p data
	touch data/a.key data/a.pem data/readme 'data/my notes'
	printf '[bundle]\nprogram = true\nadd = data\n%s\n' "$1" >recipe.ini
	holdall pack --recipe recipe.ini --level fast -o bundle
}

@test "an exclude that is typed as for a shell ships no key, and the error names the cause" {
	refuses 1 'recipe.ini:4: exclude = "*.key" matches nothing (its quotes' with_line 'exclude = "*.key"'
	refuses 1 'its quotes' with_line "exclude = '*.key'"
	refuses 1 'its quotes' with_line 'exclude = “*.key”'
	refuses 1 'its quotes' with_line 'exclude = ["*.key", "*.pem"]'
	refuses 1 'the comment after it' with_line 'exclude = *.key  # never'
	refuses 1 'the comment after it' with_line 'exclude = *.key ; never'
	refuses 1 'not a list' with_line 'exclude = *.key *.pem'
	refuses 1 'not a list' with_line 'exclude = *.key,*.pem'
	refuses 1 'not a list' with_line 'exclude = ./data/a.key ./data/a.pem'
	refuses 1 'not a list' with_line 'exclude = *.key|*.pem'
	refuses 1 'a list in braces' with_line 'exclude = *.{key,pem}'
	# As a set of characters, a list in brackets matches this file.
	touch data/k
	refuses 1 'its quotes' with_line 'exclude = ["*.key"]'
	refuses 1 'not a list' with_line 'exclude = [*.key]'
	refuses 1 'does not expand ~' with_line 'exclude = ~/data/a.key'
	refuses 1 'no-break space' with_line $'exclude =\xc2\xa0*.key'
	refuses 1 'no-break space' with_line $'exclude = *.key\xc2\xa0'
	[ ! -e bundle ]
}

@test "other values that name nothing for that reason say so too" {
	refuses 1 'its quotes' with_line 'add = "data"'
	refuses 1 'does not expand ~' with_line 'add = ~/data'
	refuses 1 'not a list' with_line 'add = libz.so.1 libjq.so.1'
	refuses 1 'the comment after it' with_line 'library-dir = data # ours'
	refuses 1 'its quotes' with_line 'entry = query="jq"'
	refuses 1 'its quotes' with_line 'host-lib = "libz.so.1"'
	refuses 1 'not a list' with_line 'host-lib = libz.so.1, libjq.so.1'
	refuses 1 'does not expand ~' with_line 'allow = read=~/data'
	refuses 1 'does not expand ~' with_line 'lock = ~/inputs.lock'
	refuses 1 'the comment after it' with_line 'trace = yes # slow'
	refuses 1 'no-break space' with_line $'exclude\xc2\xa0= *.key'
}

@test "values stay literal where they name something" {
	expect_silent with_line 'exclude = my notes'
	expect "$(files_of bundle | grep -c ^/app/data)" 3
	touch data/k
	expect_silent with_line 'exclude = [jk]'
	expect_silent with_line 'exclude = [ab]*.ke[xy]'
	touch '"quoted" # file'
	expect_silent with_line 'add = "quoted" # file'
	expect_in "$(files_of bundle)" '/app/"quoted" # file'
}

@test "an exclude that matches nothing gets a warning, and one that repeats another does not" {
	run -0 with_line 'exclude = other notes'
	expect_in "$output" 'warning: recipe.ini:4: exclude = other notes matches nothing'
	run -0 holdall pack true --add data --exclude '*.key' --exclude 'a.k*' --exclude '*.kye' -o bundle
	expect "$output" "holdall: warning: --exclude '*.kye' matches nothing; correct the pattern, or remove it"
}
