# po4a, a Perl script that loads a module for each format and runs gettext, translates Markdown.
packages=(po4a)
programs=(po4a-translate)
expected='Die Birnen sind reif.'

job() {
	printf '# Fruit\n\nThe pears are ripe.\n' >fruit.md
	cat >de.po <<-'END'
		msgid ""
		msgstr "Content-Type: text/plain; charset=UTF-8\n"

		msgid "Fruit"
		msgstr "Früchte"

		msgid "The pears are ripe."
		msgstr "Die Birnen sind reif."
	END
	run po4a-translate -f text -o markdown -M UTF-8 -L UTF-8 -m fruit.md -p de.po -l fruit.de.md
	cat fruit.de.md
}
