# FluidSynth plays a MIDI note into a file, with the system's default sound font.
packages=(fluidsynth timgm6mb-soundfont sox)
programs=(fluidsynth)
expected='audible'

job() {
	printf 'MThd\0\0\0\6\0\0\0\1\0\x60MTrk\0\0\0\x0c\0\x90\x3c\x64\x60\x80\x3c\0\0\xff\x2f\0' >note.mid
	run fluidsynth -niq -r 22050 -F note.wav note.mid >&2
	samples note.wav
	sox note.wav -n stat 2>&1 | awk '/^Maximum amplitude/ && $3 > 0.005 { print "audible" }'
}
