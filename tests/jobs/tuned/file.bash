# file tells the types of files from its database.
packages=(file)
programs=(file)
expected='PNG image data, 70 x 46'

job() {
	convert rose: png:picture
	echo '#!/bin/sh' >script
	run file picture script
}
