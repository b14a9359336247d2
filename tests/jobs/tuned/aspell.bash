# Aspell finds misspelt words in HTML, with a dictionary from another package.
packages=(aspell aspell-en)
programs=(aspell)
expected='recieve'

job() {
	echo '<p class="xqz">You will recieve a seperate letter.</p>' | run aspell --lang=en --mode=html list
}
