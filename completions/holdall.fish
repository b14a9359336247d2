# Completion of holdall for fish.

function __holdall_option -a verbs
    complete -c holdall -n "__fish_seen_subcommand_from $verbs" $argv[2..]
end

complete -c holdall -n __fish_use_subcommand -xa 'pack inspect verify extract test doctor run export cache'
complete -c holdall -l help -d 'explain it'
__holdall_option pack -l recipe -r -d 'read options from a file'
__holdall_option 'pack export' -s o -l output -r -d 'where to write'
__holdall_option pack -l add -r -d 'add a file, folder or library'
__holdall_option pack -l map -r -d 'pack SRC as DEST'
__holdall_option pack -l exclude -r -d 'leave out'
__holdall_option 'pack doctor' -s L -l library-dir -r -d 'search here first'
__holdall_option 'pack doctor' -l from -r -d 'take files from this root'
__holdall_option pack -l host-lib -x -d 'take from the host'
__holdall_option pack -l entry -r -d 'one more program'
__holdall_option pack -l arg -r -d 'a fixed argument'
__holdall_option pack -l env -x -d 'set a variable'
__holdall_option pack -l writable -r -d 'give each user a lasting copy'
__holdall_option pack -l package -x -d 'add an installed package'
__holdall_option pack -l minimal -d 'take nothing by package'
__holdall_option pack -l slim -d 'leave out unused packages'
__holdall_option pack -l rules -r -d 'more rules'
__holdall_option pack -l paths -xa 'library mount' -d 'how packed paths are served'
__holdall_option pack -l argv0 -xa 'caller program' -d 'whose argv[0]'
__holdall_option pack -l trace -d 'add what one run uses'
__holdall_option pack -l require-gpu -d 'refuse to start without one'
__holdall_option pack -l lock -r -d 'fail if an input changes'
__holdall_option pack -l level -xa 'fast default small' -d compression
__holdall_option 'pack run' -l sandbox -d 'confine it'
__holdall_option 'pack run' -l allow -xa 'read= write= env= net gpu display audio terminal home' -d 'open the sandbox'
__holdall_option run -l explain -d 'list what the sandbox denied'
__holdall_option 'pack inspect doctor' -l json -d 'for scripts'
__holdall_option test -l visible -r -d 'do not hide this'
__holdall_option test -l once -d 'run it only once'
__holdall_option inspect -l sbom -d 'as CycloneDX'
__holdall_option cache -xa 'list gc clear'
__holdall_option cache -l older-than -x -d 'days, for gc'
