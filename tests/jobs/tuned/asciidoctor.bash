# Asciidoctor, a Ruby script with a gem, makes a page with its style sheet in it.
packages=(asciidoctor)
programs=(asciidoctor)
expected='<strong>bold</strong>'

job() {
	printf '= Packed page\n\nSome *bold* text.\n' >page.adoc
	run asciidoctor -a reproducible page.adoc
	cat page.html
}
