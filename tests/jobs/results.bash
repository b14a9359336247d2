# Turns what a program wrote into text that can be compared. These run on the host.

# pixels IMAGE: its real format, its size and a hash of its decoded pixels. Keeps it as a PNG.
pixels() {
	# From standard input, so that the contents decide the format and the name does not.
	identify -format '%m %wx%h, %k colours, pixels %#\n' - <"$1"
	convert - "$LOGS/${1##*/}.png" <"$1"
}

# text_in IMAGE: the text that can be read in it.
text_in() {
	convert "$1" -background white -flatten -colorspace Gray -resize 200% png:- | tesseract - - --psm 11 2>/dev/null | sed '/^\s*$/d'
}

# pdf_page PDF: the text, fonts and pixels of its first page.
pdf_page() {
	pdftotext -l 1 "$1" -
	pdffonts -l 1 "$1" | awk 'NR > 2 { sub(/^[A-Z]+\+/, ""); print $1 }'
	pdftoppm -r 50 -singlefile "$1" page
	pixels page.ppm
}

# samples AUDIO: its length and a hash of its decoded samples. The job needs the package sox.
samples() {
	echo "$(soxi -t "$1"), $(soxi -r "$1") Hz, $(soxi -s "$1") samples"
	sox -D "$1" -t s16 - | sha256sum
}
