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
	isolation+=(--setenv GSK_RENDERER cairo)
	isolation+=(--setenv SDL_RENDER_DRIVER software --setenv SDL_FRAMEBUFFER_ACCELERATION 0)
	isolation+=(--setenv QT_QUICK_BACKEND software --setenv QT_XCB_GL_INTEGRATION none)
	grants+=(display env={GSK_RENDERER,SDL_RENDER_DRIVER,SDL_FRAMEBUFFER_ACCELERATION})
	grants+=(env={QT_QUICK_BACKEND,QT_XCB_GL_INTEGRATION})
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

# wait_for_window TITLE-PATTERN: until the started program has drawn it.
wait_for_window() {
	until "$JOBS/windows.py" find "$1"; do
		is_running || return 1
		# So that a dialog in its place can be seen afterwards.
		[[ $MODE == @(native|test) ]] || import -silent -window root "$LOGS/window.png"
		sleep 1
	done
	if [ -n "${WINDOW_SIZE:-}" ]; then
		xdotool search --onlyvisible --name "$1" windowsize "${WINDOW_SIZE%x*}" "${WINDOW_SIZE#*x}"
	fi
	screenshot_when_still
}

# window TITLE-PATTERN PROGRAM ARG...: takes a screenshot of the program's window, and closes it. The
# program must exit with 0. WINDOW_SIZE, such as 640x480, resizes the window first.
window() {
	start_display
	run_in_background "${@:2}"
	if [ "$MODE" = test ]; then
		# `holdall test` may run the program several times.
		while wait_for_window "$1"; do
			"$JOBS/windows.py" close "$1"
		done
	elif wait_for_window "$1"; then
		"$JOBS/windows.py" close "$1"
	else
		echo "no window named $1 appeared" >&2
		return 1
	fi
	wait "$started_pid" || return
	[ "$MODE" != native ] || text_in "$LOGS/window.png" >"$LOGS/window.txt"
}
