# Vim detects a file's type, highlights it, and converts it to HTML with one of its plug-ins.
packages=(vim)
programs=(vim)
expected='<span class="Statement">return</span>'

job() {
	printf 'int main(void)\n{\n\treturn 0;\n}\n' >main.c
	run vim -Es -N -u DEFAULTS -c 'syntax on' -c 'runtime syntax/2html.vim' -c 'wq! main.html' -c 'qa!' main.c
	grep span main.html
}
