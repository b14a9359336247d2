# Jekyll, a Ruby script with many gems, builds a site from Markdown, a layout and Sass.
packages=(jekyll)
programs=(jekyll)
expected='<strong>bold</strong>'

job() {
	mkdir _layouts
	echo '<title>{{ page.title }}</title>{{ content }}' >_layouts/page.html
	printf '%s\n' --- 'title: Fruit' 'layout: page' --- 'Some **bold** text.' '' '~~~ c' 'return 0;' '~~~' >index.md
	printf '%s\n' --- --- 'main { p { width: 2 * 21px; } }' >style.scss
	run jekyll build --quiet
	cat _site/index.html _site/style.css
}
