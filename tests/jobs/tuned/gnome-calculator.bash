# GNOME's calculator, a GTK 4 program, shows its keys and an equation.
packages=(gnome-calculator adwaita-icon-theme librsvg2-common fonts-dejavu-core)
programs=(gnome-calculator)
expected='12345'

job() {
	# The height that it chooses varies by a few pixels.
	WINDOW_SIZE=500x700 window '^Calculator$' gnome-calculator --equation 12345+678
}
