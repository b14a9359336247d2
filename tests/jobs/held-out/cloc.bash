# cloc, a Perl script with modules from other packages, counts lines of code.
packages=(cloc)
programs=(cloc)
expected='1,Python,1,1,2'

job() {
	mkdir source
	printf '/* Does nothing. */\nint main(void)\n{\n\treturn 0;\n}\n' >source/main.c
	printf '# Counts.\n\nfor number in range(3):\n    print(number)\n' >source/count.py
	run cloc --quiet --csv --hide-rate source
}
