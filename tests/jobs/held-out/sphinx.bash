# Sphinx, a Python script with extensions and a theme from other packages, builds a site.
packages=(python3-sphinx)
programs=(sphinx-build)
expected='<strong>bold</strong>'

job() {
	mkdir source
	echo 'project = "Fruit"' >source/conf.py
	printf '%s\n' Stock ===== '' 'Some **bold** text.' '' '.. code-block:: c' '' '   return 0;' >source/index.rst
	run sphinx-build -q -b html source site
	cat site/index.html
	find site/_static -type f | sort
}
