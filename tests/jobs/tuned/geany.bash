# Geany, a GTK 3 editor, shows a highlighted C file and its toolbar.
packages=(geany adwaita-icon-theme librsvg2-common fonts-dejavu-core)
programs=(geany)
expected='Packed editor'

job() {
	printf '/* Packed editor */\nint main(void)\n{\n\treturn 0;\n}\n' >main.c
	# The message window shows the time.
	window 'main.c.*Geany' geany --no-msgwin main.c
}
