# ImageMagick resizes a PNG into a JPEG and a TIFF.
packages=(imagemagick)
programs=(convert)
expected='TIFF 140x92'

job() {
	convert rose: rose.png
	run convert rose.png -resize 200% -write rose.jpg -compress lzw rose.tif
	pixels rose.jpg
	pixels rose.tif
}
