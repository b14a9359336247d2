# FFmpeg encodes a video as H.264 and takes a frame out of it.
packages=(ffmpeg)
programs=(ffmpeg)
expected='PNG 160x120'

job() {
	run ffmpeg -v error -f lavfi -i testsrc=duration=1:size=160x120 -c:v libx264 -threads 1 clip.mp4
	run ffmpeg -v error -ss 0.5 -i clip.mp4 -frames:v 1 frame.png
	pixels frame.png
}
