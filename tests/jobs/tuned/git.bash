# Git commits, clones through its helper programs, and runs a command written in shell.
packages=(git)
programs=(git)
expected='Add notes'

job() {
	mkdir origin
	echo 'first line' >origin/notes
	run git init -q -b main origin
	run git -C origin add notes
	run git -C origin -c user.name=User -c user.email=user@example.org commit -q -m 'Add notes'
	run git clone -q file:///home/user/job/origin copy
	run git -C copy submodule status
	run git -C copy log --format='%T %s' --stat
	cat copy/notes
}
