# Completion of holdall for bash. Where it offers nothing, bash completes file names.

_holdall() {
	local words=
	case ${COMP_WORDS[1]} in
	pack) words='--recipe -o --output --add --map --exclude -L --library-dir --from --mirror --keyring --tag --platform --host-lib --entry --arg --env
		--writable --trace --require-gpu --sandbox --allow --lock --level --package --minimal --slim --rules --paths --argv0 --desktop --json' ;;
	inspect) words='--json --sbom' ;;
	doctor) words='-L --library-dir --from --mirror --keyring --json' ;;
	make-root) words='--mirror --keyring' ;;
	run) words='--sandbox --allow --explain --signers' ;;
	diff) words='-o --output --json' ;;
	export | patch) words='-o --output' ;;
	sign) words=--key ;;
	verify) words=--signers ;;
	cache) words=--older-than ;;
	test) words='--visible --once' ;;
	esac
	if [[ $2 == -* ]]; then words+=' --help'; else words=; fi
	case $3 in
	--level) words='fast default small' ;;
	--paths) words='library mount' ;;
	--argv0) words='caller program' ;;
	--allow) words='read= write= env= net gpu display audio terminal home' ;;
	cache) [[ $COMP_CWORD != 2 || $2 == -* ]] || words='list gc clear' ;;
	esac
	[ "$COMP_CWORD" != 1 ] || words='pack inspect verify extract test doctor run diff patch sign export make-root cache --help --version'
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
	[[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace
}

complete -o default -F _holdall holdall
