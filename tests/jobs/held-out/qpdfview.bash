# qpdfview, a Qt 5 viewer, shows a PDF through its plug-in.
packages=(qpdfview qpdfview-pdf-poppler-plugin groff fonts-urw-base35 fonts-dejavu-core)
programs=(qpdfview)
expected='Packed page'

job() {
	printf '.ps 36\n.sp 4\nPacked page\n' | groff -Tpdf >page.pdf
	WINDOW_SIZE=900x700 window 'page.*qpdfview' qpdfview page.pdf
}
