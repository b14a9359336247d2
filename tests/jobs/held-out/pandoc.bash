# Pandoc converts Markdown to a Word document, and that to a page, with its templates.
packages=(pandoc)
programs=(pandoc)
expected='<strong>bold</strong>'

job() {
	printf '%% Fruit\n\n# Stock\n\nSome **bold** text.\n' >fruit.md
	run pandoc -o fruit.docx fruit.md
	run pandoc --standalone -t html fruit.docx
}
