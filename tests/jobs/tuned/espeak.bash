# eSpeak NG speaks German into a file, with its library's voices.
packages=(espeak-ng sox)
programs=(espeak-ng)
expected='wav, 22050 Hz'

job() {
	run espeak-ng -v de -w speech.wav 'Guten Morgen'
	samples speech.wav
}
