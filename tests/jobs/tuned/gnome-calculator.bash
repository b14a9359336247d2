# GNOME's calculator, a GTK 4 program, shows its keys and an equation.
packages=(gnome-calculator adwaita-icon-theme librsvg2-common fonts-dejavu-core)
programs=(gnome-calculator)
expected='12345'

job() {
	window '^Calculator$' gnome-calculator --equation 12345+678
}
