# SoX makes a tone and converts it, with its plug-ins for formats.
packages=(sox libsox-fmt-base)
programs=(sox)
expected='wav, 8000 Hz, 8000 samples'

job() {
	run sox -D -n -r 16000 -b 16 tone.flac synth 1 sine 440 gain -6
	run sox -D tone.flac -r 8000 tone.wav
	samples tone.wav
}
