# The recipes in recipes/ that need no download. Each has its own check.

load support/common

@test "python" {
	check_recipe python
}

@test "git" {
	check_recipe git
}

@test "ffmpeg with ffprobe" {
	check_recipe ffmpeg
}

@test "a JNI application" {
	check_recipe jni
}

@test "a Qt 5 program draws text" {
	check_recipe qt5
}

@test "a Qt 6 program draws text" {
	check_recipe qt6
}

@test "a GTK 3 program draws text, loads an SVG and reads a setting" {
	check_recipe gtk3
}
