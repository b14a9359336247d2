# Runs a program on an X server of its own, and takes a screenshot of its window.

start_display() {
	local number
	mkfifo "$STATE/display"
	Xvfb -displayfd 3 -screen 0 1400x900x24 -nolisten tcp -noreset -nocursor 3>"$STATE/display" &>"$LOGS/xvfb.log" &
	display_pid=$!
	read -r number <"$STATE/display"
	export DISPLAY=:$number
	isolation+=(--ro-bind "/tmp/.X11-unix/X$number" "/tmp/.X11-unix/X$number" --setenv DISPLAY "$DISPLAY")
	# Graphics drivers are the host's and an empty root has none, so no run draws with them.
	isolation+=(--setenv GSK_RENDERER cairo --setenv SDL_RENDER_DRIVER software)
	isolation+=(--setenv QT_QUICK_BACKEND software --setenv QT_XCB_GL_INTEGRATION none)
	# Keeps the pointer from lighting up what lies in the middle of the screen.
	xdotool mousemove 1399 899
}

stop_display() {
	if [ -n "${display_pid:-}" ]; then
		kill "$display_pid" || true
		wait "$display_pid" || true
	fi
}

# Prints the processor time that the started program has used, in clock ticks.
# shellcheck disable=SC2154
ticks_used() {
	local pid
	for pid in $(descendants_of "$started_pid"); do
		sed 's/.*) //' "/proc/$pid/stat" 2>/dev/null || true
	done | awk '{ ticks += $12 + $13 } END { print ticks + 0 }'
}

# Waits until the screen has been still and the program idle for three looks in a row. A program
# that never rests gets 20 looks. On a busy machine a still screen alone may be half drawn.
screenshot_when_still() {
	local shot=$LOGS/window.png still=0 ticks=0 ticks_before changed
	import -silent -window root "$STATE/before.ppm"
	for _ in {1..20}; do
		sleep 0.5
		ticks_before=$ticks
		ticks=$(ticks_used)
		import -silent -window root "$STATE/now.ppm"
		changed=$(compare -metric AE "$STATE/before.ppm" "$STATE/now.ppm" null: 2>&1) || true
		mv "$STATE/now.ppm" "$STATE/before.ppm"
		if [[ $changed =~ ^[0-9]{1,2}$ ]] && [ $((ticks - ticks_before)) -le 5 ]; then
			still=$((still + 1))
		else
			still=0
		fi
		[ "$still" -lt 3 ] || break
	done
	convert "$STATE/before.ppm" "$shot"
}

# open_window TITLE-PATTERN PROGRAM ARG...: starts the program and waits until its window is drawn.
open_window() {
	start_display
	start "${@:2}"
	for _ in {1..100}; do
		if "$JOBS/windows.py" find "$1"; then
			screenshot_when_still
			[ "$MODE" != native ] || text_in "$LOGS/window.png" >"$LOGS/window.txt"
			return
		fi
		is_running || return 1
		sleep 1
	done
	import -silent -window root "$LOGS/window.png"
	echo "no window named $1 appeared" >&2
	"$JOBS/windows.py" close ""
	return 1
}

# window TITLE-PATTERN PROGRAM ARG...: the same, and closes it. The program must exit with 0.
window() {
	open_window "$@" || return
	"$JOBS/windows.py" close "$1"
	wait "$started_pid"
}
