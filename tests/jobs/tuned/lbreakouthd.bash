# LBreakoutHD, an SDL 2 game, draws its menu with its own images and font.
packages=(lbreakouthd)
programs=(lbreakouthd)
expected='BreakoutHD'

job() {
	# With no window manager, the full screen has another size than the game expects.
	mkdir ../.lbreakouthd
	echo mode=1 >../.lbreakouthd/lbreakouthd.conf
	grants+=(write=/home/user env=HOME)
	window LBreakoutHD lbreakouthd
}
