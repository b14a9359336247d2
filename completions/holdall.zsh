#compdef holdall

local verb=$words[2] help='--help[show help]' json='--json[print JSON]'
local allow='*--allow[give the sandboxed program access to this]:permission:(read= write= env= net gpu display audio terminal home)'
local sandbox='--sandbox[run the program in a sandbox]'
local signers='--signers[require a signature by a key in this file]:file:_files'
local from='*--from[read files from this source instead of the host]:source:_files'
local mirror='*--mirror[fetch packages from this mirror]:URL:_urls'
local keyring='*--keyring[also trust these keys for the mirror]:file:_files'
local -a output=({-o,--output}'[write the result to this file]:file:_files')
local -a libraries=('*'{-L,--library-dir}'[search this directory first for libraries]:directory:_directories')

if ((CURRENT == 2)); then
	compadd -- pack inspect verify extract test doctor run diff patch sign export make-root cache --help --version
	return
fi
shift words
((CURRENT--))
case $verb in
pack)
	_arguments $help $json $allow $sandbox $from $mirror $keyring $output $libraries \
		'--recipe[read the program and options from a file]:file:_files' \
		'*--add[add a file, directory or library]:path:_files' \
		'*--package[add a package and its dependencies]:name:' \
		'*--exclude[leave out matching paths]:pattern:' \
		'*--map[pack the files under SRC as if under DEST]:SRC=DEST:' \
		'--minimal[include only libraries and what rules add]' \
		'*--rules[read more rules from this file]:file:_files' \
		'*--host-lib[always load this library from the host]:soname:' \
		'--trace[run the program and add the files it uses]' \
		'--slim[leave out packages that the traced run never used]' \
		'--tag[use the image with this tag]:name:' \
		'--platform[use the image for this platform]:OS/ARCH:' \
		'--lock[record the inputs, and fail if one changes]:file:_files' \
		'*--entry[add another program]:NAME=PROGRAM:' \
		'*--arg[pass a fixed argument to the program]:argument:' \
		'--argv0[choose the name that the program is run with]:name:(caller program)' \
		'*--env[set an environment variable]:KEY=VALUE:' \
		'--paths[how files appear at their original paths]:method:(library mount)' \
		'*--writable[give each user a writable copy of this path]:path:_files' \
		'--require-gpu[refuse to run without an NVIDIA GPU]' \
		'--desktop[use this desktop menu entry]:file:_files' \
		'--level[compression level]:level:(fast default small)' \
		':program:{_command_names -e; _files}'
	;;
inspect) _arguments $help "(--sbom)$json" '(--json)--sbom[print a CycloneDX bill of materials]' ':bundle:_files' ;;
verify) _arguments $help $signers ':bundle:_files' ;;
extract) _arguments $help ':bundle:_files' ':directory:_directories' ;;
test) _arguments $help '*--visible[do not hide this file or directory]:path:_files' '--once[run the program only once]' '*:file:_files' ;;
doctor) _arguments $help $libraries $from $mirror $keyring $json ':file:_files' ;;
run) _arguments $help $sandbox $allow '--explain[list what the sandbox denied]' $signers '*:file:_files' ;;
diff) _arguments $help {-o,--output}'[also write a patch to this file]:file:_files' $json ':old bundle:_files' ':new bundle:_files' ;;
patch) _arguments $help $output ':old bundle:_files' ':patch:_files' ;;
sign) _arguments $help '--key[sign with this OpenSSH key]:file:_files' ':bundle:_files' ;;
export) _arguments $help $output ':bundle:_files' ;;
make-root) _arguments $help $mirror $keyring ':release:' ':architecture:(amd64 i386 arm64)' ':directory:_directories' '*:package:' ;;
cache) _arguments $help '--older-than[with gc, remove what was unused for this many days]:days:' ':action:(list gc clear)' ;;
*) _files ;;
esac
