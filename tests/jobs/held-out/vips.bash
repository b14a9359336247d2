# libvips makes a thumbnail of a JPEG as WebP, and converts the JPEG to CMYK.
packages=(libvips-tools)
programs=(vips)
expected='TIFF 70x46'

job() {
	convert rose: rose.jpg
	run vips thumbnail rose.jpg small.webp 35
	run vips icc_transform rose.jpg print.tif cmyk
	pixels small.webp
	pixels print.tif
}
