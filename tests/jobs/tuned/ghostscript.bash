# Ghostscript renders text in a standard font.
packages=(ghostscript)
programs=(gs)
expected='Packed page'

job() {
	echo '/Times-Roman findfont 30 scalefont setfont 20 40 moveto (Packed page) show showpage' >page.ps
	run gs -q -dSAFER -sDEVICE=png16m -g300x100 -dTextAlphaBits=4 -o page.png page.ps
	pixels page.png
	text_in page.png
}
