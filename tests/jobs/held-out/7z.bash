# 7z makes an encrypted archive and unpacks it, with its plug-in for formats.
packages=(p7zip-full)
programs=(7z)
expected='Packed notes'

job() {
	mkdir shelf
	echo 'Packed notes' >shelf/notes
	seq 10000 >shelf/numbers
	run 7z a -ppear shelf.7z shelf >&2
	run 7z x -ppear -ocopy shelf.7z >&2
	cat copy/shelf/notes
	sha256sum copy/shelf/numbers
}
