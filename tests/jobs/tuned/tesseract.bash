# Tesseract reads a picture, with a model from another package.
packages=(tesseract-ocr fonts-dejavu-core)
programs=(tesseract)
expected='Packed reader'

job() {
	convert -font DejaVu-Sans -pointsize 40 label:'Packed reader' -bordercolor white -border 20 words.png
	run tesseract words.png words tsv txt
	cat words.txt
}
