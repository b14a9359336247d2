# FeatherPad, a Qt 5 editor, shows a highlighted script and its toolbar of SVG icons.
packages=(featherpad fonts-dejavu-core)
programs=(featherpad)
expected='Packed editor'

job() {
	printf '# Packed editor\nfor name in range(3):\n    print(name)\n' >names.py
	window 'names.py' featherpad --standalone names.py
}
