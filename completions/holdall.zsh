#compdef holdall

local verb=$words[2] allow='*--allow[open the sandbox]:what:(read= write= env= net gpu display audio terminal home)'
local signers='--signers[it must be signed by one of these]:file:_files'
local -a output=({-o,--output}'[where to write]:file:_files')
local -a fetch=('*--mirror[fetch from this archive]:URL:_urls' '*--keyring[also trust these keys]:file:_files')
local -a search=($fetch '*'{-L,--library-dir}'[search here first]:folder:_directories' '*--from[take files from this root]:source:_files')

if ((CURRENT == 2)); then
	compadd pack inspect verify extract test doctor run diff patch sign export make-root cache
	return
fi
shift words
((CURRENT--))
case $verb in
pack)
	_arguments $search $allow $output '--desktop[the menu entry]:file:_files' '--recipe[read options from a file]:file:_files' \
		'*--add[add a file, folder or library]:path:_files' '*--map[pack SRC as DEST]:SRC=DEST:' '*--exclude[leave out]:pattern:' \
		'*--host-lib[take from the host]:soname:' '*--entry[one more program]:NAME=PROGRAM:' '*--arg[a fixed argument]:argument:' \
		'*--env[set a variable]:KEY=VALUE:' '--trace[add what one run uses]' '--require-gpu[refuse to start without one]' \
		'*--writable[give each user a lasting copy]:path:_files' '--sandbox[it confines itself]' '--lock[fail if an input changes]:file:_files' \
		'*--package[add a package]:name:' '--minimal[take nothing by package]' '--slim[leave out unused packages]' '*--rules[more rules]:file:_files' '--json[for scripts]' \
		'--paths[how packed paths are served]:how:(library mount)' '--argv0[whose name the program gets]:whose:(caller program)' \
		'--tag[take the image with this tag]:name:' '--platform[take the image for this platform]:OS/ARCH:' \
		'--level[compression]:level:(fast default small)' ':program:{_command_names -e; _files}'
	;;
inspect) _arguments '(--sbom)--json[for scripts]' '(--json)--sbom[as CycloneDX]' ':bundle:_files' ;;
test) _arguments '*--visible[do not hide this]:path:_files' '--once[run it only once]' '*:file:_files' ;;
doctor) _arguments $search '--json[for scripts]' ':file:_files' ;;
run) _arguments '--sandbox[confine it]' '--explain[list what the sandbox denied]' $allow $signers '*:file:_files' ;;
verify) _arguments $signers ':bundle:_files' ;;
diff) _arguments $output '--json[for scripts]' ':old:_files' ':new:_files' ;;
patch) _arguments $output ':old:_files' ':patch:_files' ;;
sign) _arguments '--key[an OpenSSH key]:file:_files' ':bundle:_files' ;;
export) _arguments $output ':bundle:_files' ;;
make-root) _arguments $fetch ':release:' ':architecture:(amd64 i386 arm64)' ':folder:_directories' '*:package:' ;;
cache) _arguments '--older-than[for gc]:days:' ':action:(list gc clear)' ;;
*) _files ;;
esac
