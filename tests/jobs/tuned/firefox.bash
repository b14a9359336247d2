# Firefox runs a page's script and takes a screenshot of it, without a display.
packages=(firefox-esr fonts-dejavu-core)
programs=(firefox-esr)
expected='Packed browser 42'

job() {
	cat >page.html <<-'END'
		<!doctype html>
		<body style="font: 32px 'DejaVu Sans'">
		<script>document.write("Packed browser " + 6 * 7)</script>
		<div style="height: 40px; background: teal"></div>
	END
	run firefox-esr --headless --window-size 500,200 --screenshot /home/user/job/page.png \
		file:///home/user/job/page.html >&2
	pixels page.png
	text_in page.png
}
