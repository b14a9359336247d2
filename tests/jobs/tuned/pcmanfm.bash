# PCManFM, a GTK 2 file manager, shows a folder with an icon for each type of file.
packages=(pcmanfm libfm-modules adwaita-icon-theme librsvg2-common fonts-dejavu-core)
programs=(pcmanfm)
expected='letters'

job() {
	mkdir -p shelf/letters ../.config/pcmanfm/default
	echo 'first line' >shelf/notes.txt
	convert rose: shelf/rose.gif
	# The status bar shows the free space.
	printf '[ui]\nshow_statusbar=0\n' >../.config/pcmanfm/default/pcmanfm.conf
	grants+=(write=/home/user env=HOME)
	window '^shelf$' pcmanfm shelf
}
