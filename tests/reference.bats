# The man page, docs/commands.md and the completions, each checked against what --help shows.

load support/common

MAN_PAGE=$REPOSITORY/docs/man/holdall.1.scd
COMMANDS=$REPOSITORY/docs/commands.md

subcommands() {
	holdall --help | sed -n '/^Example/q; s/^  \([a-z][a-z-]*\)  *[a-z].*/\1/p'
}

# The words of standard input that are options, in one sorted line.
options_in() {
	tr -cs 'A-Za-z0-9-' '\n' | sed -nE '/^(-[A-Za-z]|--[a-z][a-z0-9-]*)$/p' | sort -u | xargs
}

# options_of SUBCOMMAND: those in the usage lines of its --help, and those that start a line.
options_of() {
	holdall "$1" --help | sed -nE '1,/^$/p; s/^ +((-[A-Za-z], )?--[a-z0-9-]+).*/\1/p' | options_in
}

# The options that a section of the man page has a paragraph for.
man_options() {
	sed -n "/^$1\$/,/^#/p" "$MAN_PAGE" | grep -B1 $'^\t' | grep '^\*-' | options_in
}

# Each of these prints what its shell offers for the last word after "holdall".

bash_offers() {
	bash -c '. "$0"; COMP_WORDS=(holdall "$@") COMP_CWORD=$#
		_holdall holdall "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
		printf "%s\n" "${COMPREPLY[@]}"' "$REPOSITORY/completions/holdall.bash" "$@"
}

fish_offers() {
	LINE="holdall $*" FILE=$REPOSITORY/completions/holdall.fish HOME=$PWD \
		fish --no-config -c 'source $FILE; complete -C $LINE' | cut -f1
}

# zsh completes only on a terminal, so this prints the names that the file passes to zsh's functions.
zsh_offers() {
	zsh -fc 'compadd() { print -rl -- "${@:2}"; }
		_arguments() { print -rl -- "$@" | sed -E "s/^\([^)]*\)//; s/[:[].*//"; }
		complete() { source $1; }
		words=(holdall "${@:2}") CURRENT=$#
		complete $1' zsh "$REPOSITORY/completions/holdall.zsh" "$@"
}

# completes_everything SHELL: it offers each subcommand, and under each exactly its options.
completes_everything() {
	local subcommand
	expect "$("$1_offers" '' | grep -v '^-' | sort | xargs)" "$(subcommands | sort | xargs)"
	expect "$("$1_offers" -- | options_in)" '--help --version'
	for subcommand in $(subcommands); do
		expect "$subcommand: $("$1_offers" "$subcommand" - | options_in)" \
			"$subcommand: $(options_in <<<"--help $(options_of "$subcommand")")"
	done
}

@test "the subcommands and options are read from --help" {
	expect "$(subcommands | xargs)" 'pack inspect verify extract test doctor run diff patch sign export make-root cache'
	expect "$(options_of diff)" "$(options_in <<<'-o --output --json')"
	expect "$(options_of cache)" --older-than
	expect_in "$(options_of pack)" --require-gpu
}

@test "the man page has a section for each subcommand, with exactly its options" {
	expect "$(sed -n 's/^## //p' "$MAN_PAGE")" "$(subcommands)"
	for subcommand in $(subcommands); do
		expect "$subcommand: $(man_options "## $subcommand")" "$subcommand: $(options_of "$subcommand")"
	done
}

@test "commands.md has each subcommand, with its options" {
	for subcommand in $(subcommands); do
		text=$(grep "^| \`holdall $subcommand " "$COMMANDS")
		[ "$subcommand" != pack ] || text+=$(sed -n '/^## Options of pack/,/^## /p' "$COMMANDS")
		# A usage line has only the short form of an option.
		text=$(sed 's/-o /& --output /; s/-L /& --library-dir /' <<<"$text" | options_in)
		for option in $(options_of "$subcommand"); do
			expect_in "$subcommand: $text " " $option "
		done
	done
}

@test "bash completes each subcommand and exactly its options" {
	completes_everything bash
}

@test "fish completes each subcommand and exactly its options" {
	completes_everything fish
	expect_not_in "$(fish_offers pack test --o)" --once
}

@test "zsh completes each subcommand and exactly its options" {
	completes_everything zsh
}

@test "the man page and commands.md have exactly the options of a bundle" {
	pack_probe
	options=$(./bundle --holdall-help | awk '/^  --/ { print $1 }' | options_in)
	expect_in "$options" --holdall-extract
	expect "$(man_options '# BUNDLE OPTIONS')" "$options"
	expect "$(sed -n '/^## Options of a bundle/,/^## /{/^|/p}' "$COMMANDS" | options_in)" "$options"
}

@test "every help text fits in 100 columns" {
	pack_probe
	{
		holdall --help
		./bundle --holdall-help
		for subcommand in $(subcommands); do holdall "$subcommand" --help; done
	} >help
	expect_silent awk 'length > 100' help
}
