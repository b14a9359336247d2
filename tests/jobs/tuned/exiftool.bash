# ExifTool, a Perl script with many modules, writes a tag and reads it back.
packages=(libimage-exiftool-perl)
programs=(exiftool)
expected='Artist: Packed artist'

job() {
	convert rose: rose.jpg
	run exiftool -Artist='Packed artist' rose.jpg
	run exiftool -S -Artist -ImageSize rose.jpg
}
