# pygmentize, a Python script with modules outside the standard library, highlights C.
packages=(python3-pygments)
programs=(pygmentize)
expected='<span class="k">return</span>'

job() {
	echo 'int main(void) { return 0; }' >main.c
	run pygmentize -f html main.c
}
