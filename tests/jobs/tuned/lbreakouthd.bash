# LBreakoutHD, an SDL 2 game, draws its menu with its own images and font.
packages=(lbreakouthd)
programs=(lbreakouthd)
expected='New Game'

job() {
	window LBreakoutHD lbreakouthd
}
