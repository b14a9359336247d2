# Completion of holdall for fish.

# Only the first argument is the subcommand: `holdall pack test` packs a program called test.
function __holdall_subcommand_is
    set -l words (commandline -opc)
    contains -- "$words[2]" $argv
end

function __holdall_option -a verbs
    complete -c holdall -n "__holdall_subcommand_is $verbs" $argv[2..]
end

function __holdall_subcommand -a name description
    complete -c holdall -n __fish_use_subcommand -xa $name -d $description
end

__holdall_subcommand pack 'pack a program and its dependencies into a bundle'
__holdall_subcommand inspect 'show what a bundle contains, and why'
__holdall_subcommand verify 'check the hashes and signature of a bundle'
__holdall_subcommand extract 'unpack a bundle into a directory'
__holdall_subcommand test 'find files that are missing from a bundle'
__holdall_subcommand doctor 'explain why a program or bundle will not run'
__holdall_subcommand run 'run a bundle, optionally in a sandbox'
__holdall_subcommand diff 'show what changed between two bundles'
__holdall_subcommand patch 'update a bundle by applying a patch'
__holdall_subcommand sign 'sign a bundle with an OpenSSH key'
__holdall_subcommand export 'write a bundle as an OCI container image'
__holdall_subcommand make-root 'unpack packages into a directory to pack from'
__holdall_subcommand cache 'list or remove unpacked bundles and downloads'
complete -c holdall -n __fish_use_subcommand -l version -d 'print the version'
complete -c holdall -l help -d 'show help'
__holdall_option pack -l recipe -r -d 'read the program and options from a file'
__holdall_option 'pack export patch' -s o -l output -r -d 'write the result to this file'
__holdall_option diff -s o -l output -r -d 'also write a patch to this file'
__holdall_option pack -l add -r -d 'add a file, directory or library'
__holdall_option pack -l map -r -d 'pack the files under SRC as if under DEST'
__holdall_option pack -l exclude -r -d 'leave out matching paths'
__holdall_option 'pack doctor' -s L -l library-dir -r -d 'search this directory first for libraries'
__holdall_option 'pack doctor' -l from -r -d 'read files from this source instead of the host'
__holdall_option 'pack doctor make-root' -l mirror -r -d 'fetch packages from this mirror'
__holdall_option 'pack doctor make-root' -l keyring -r -d 'also trust these keys for the mirror'
__holdall_option pack -l tag -x -d 'use the image with this tag'
__holdall_option pack -l platform -x -d 'use the image for this platform'
__holdall_option pack -l host-lib -x -d 'always load this library from the host'
__holdall_option pack -l entry -r -d 'add another program'
__holdall_option pack -l arg -r -d 'pass a fixed argument to the program'
__holdall_option pack -l env -x -d 'set an environment variable'
__holdall_option pack -l writable -r -d 'give each user a writable copy of this path'
__holdall_option pack -l package -x -d 'add a package and its dependencies'
__holdall_option pack -l minimal -d 'include only libraries and what rules add'
__holdall_option pack -l slim -d 'leave out packages that the traced run never used'
__holdall_option pack -l rules -r -d 'read more rules from this file'
__holdall_option pack -l paths -xa 'library mount' -d 'how files appear at their original paths'
__holdall_option pack -l argv0 -xa 'caller program' -d 'what the program gets as argv[0]'
__holdall_option pack -l desktop -r -d 'use this desktop menu entry'
__holdall_option pack -l trace -d 'run the program and add the files it uses'
__holdall_option pack -l require-gpu -d 'refuse to run without an NVIDIA GPU'
__holdall_option pack -l lock -r -d 'record the inputs, and fail if one changes'
__holdall_option pack -l level -xa 'fast default small' -d 'compression level'
__holdall_option 'pack run' -l sandbox -d 'run the program in a sandbox'
__holdall_option 'pack run' -l allow -xa 'read= write= env= net gpu display audio terminal home' -d 'give the sandboxed program access to this'
__holdall_option run -l explain -d 'list what the sandbox denied'
__holdall_option 'pack inspect doctor diff' -l json -d 'print JSON'
__holdall_option 'verify run' -l signers -r -d 'require a signature by a key in this file'
__holdall_option sign -l key -r -d 'sign with this OpenSSH key'
__holdall_option test -l visible -r -d 'do not hide this file or directory'
__holdall_option test -l once -d 'run the program only once'
__holdall_option inspect -l sbom -d 'print a CycloneDX bill of materials'
__holdall_option cache -xa 'list gc clear'
__holdall_option cache -l older-than -x -d 'with gc, remove what was unused for this many days'
