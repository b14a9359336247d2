# LibreOffice converts a document to PDF.
packages=(libreoffice-writer fonts-dejavu-core)
programs=(libreoffice)
expected='Packed letter'

job() {
	cat >letter.rtf <<-'END'
		{\rtf1\ansi{\fonttbl{\f0 DejaVu Sans;}}\f0\fs48 {\b Packed letter}\par With a second line.\par}
	END
	run libreoffice --headless --convert-to pdf letter.rtf >&2
	pdf_page letter.pdf
}
