# pdftoppm renders a PDF that names a standard font and does not embed it.
packages=(poppler-utils fonts-urw-base35 groff)
programs=(pdftoppm)
expected='Packed page'

job() {
	printf '.ps 36\n.sp 4\nPacked page\n' | groff -Tpdf >page.pdf
	run pdftoppm -png -r 72 -singlefile page.pdf page
	pixels page.png
	text_in page.png
}
