# gnuplot draws a curve through Cairo, and as PostScript with its prologue.
packages=(gnuplot-nox fonts-dejavu-core)
programs=(gnuplot)
expected='Packed curve'

job() {
	cat >curve.gp <<-'END'
		set title "Packed curve"
		set terminal pngcairo font "DejaVu Sans,14"; set output "curve.png"; plot sin(x)
		set terminal postscript eps; set output "curve.eps"; replot
	END
	run gnuplot curve.gp
	pixels curve.png
	text_in curve.png
	grep -v -e Date -e Author curve.eps | sha256sum
}
