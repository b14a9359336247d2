printf '%s\0' $'Package: a\nVersion: 1\nArchitecture: all\n\nPackage: b\n' $'/.\n/usr/share/doc/a/copyright\n' \
	'See /usr/share/common-licenses/GPL-2.' >seeds/one
