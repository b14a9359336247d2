# GStreamer finds its plug-ins, encodes a tone as FLAC and decodes it again.
packages=(gstreamer1.0-tools gstreamer1.0-plugins-base gstreamer1.0-plugins-good sox)
programs=(gst-launch-1.0)
expected='wav, 44100 Hz, 20480 samples'

job() {
	run gst-launch-1.0 -q audiotestsrc num-buffers=20 ! audioconvert ! flacenc ! filesink location=tone.flac
	run gst-launch-1.0 -q filesrc location=tone.flac ! decodebin ! audioconvert ! wavenc ! filesink location=tone.wav
	samples tone.wav
}
