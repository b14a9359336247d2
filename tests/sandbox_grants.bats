# The grants that stand for a part of the desktop: home, terminal, display and audio.

load support/common
load support/sandbox

setup_file() {
	unset DISPLAY WAYLAND_DISPLAY PULSE_SERVER PIPEWIRE_REMOTE XDG_RUNTIME_DIR HOLDALL_DATA
}

check_home() {
	export XDG_DATA_HOME=$PWD/data-$HOLDALL_SANDBOX
	local count='echo x >>~/.runs; wc -l <~/.runs'
	expect "$(./shell --holdall-allow home -c "$count" 2>&1)" 1
	expect "$(./next --holdall-allow home -c "$count" 2>&1)" 2
	expect "$(./shell -c "$count" 2>/dev/null)" 1
	# A stranger's bundle does not get the home of another by taking its name.
	expect "$(holdall run --sandbox --allow home shell -c "$count")" 1
	expect "$(holdall run --sandbox --allow home shell -c "$count")" 2
	expect "$(holdall run --sandbox --allow home next -c "$count")" 1
}

@test "home lasts, also into the next version" {
	pack_shell --entry wc=wc --env VERSION=2
	mv shell next
	pack_shell --entry wc=wc
	each_back_end check_home
	refuses 125 'set HOME or XDG_DATA_HOME' env -u HOME -u XDG_DATA_HOME ./shell --holdall-allow home
}

check_tmux() {
	local session=(new-session -d 'tty >result; tmux wait-for -S ended' ';' wait-for ended)
	rm -f result
	LANG=C.UTF-8 timeout 60 ./bundle --holdall-allow terminal "${session[@]}"
	expect_in "$(cat result)" /dev/pts/
	run -1 env LANG=C.UTF-8 timeout 60 ./bundle new-session -d true
	LANG=C.UTF-8 TERM=xterm /usr/bin/python3 "$FIXTURES/terminal.py" \
		$'<TERM=xterm ./bundle --holdall-allow terminal new-session sh\n' '>[0]' \
		$'<echo in""side\n' '>inside' $'<exit\n' '>exited'
}

@test "terminal: tmux runs a shell, detached and attached" {
	holdall pack tmux --entry tty=tty --add /bin/sh --level fast --sandbox --allow write=. -o bundle
	each_back_end check_tmux
}

check_other_terminal() {
	./attempt write "$(cat name)"
	is_stopped ./bundle read "$(cat name)"
}

@test "terminal: the user's other terminals stay closed" {
	pack_attempt --sandbox --allow terminal
	/usr/bin/python3 -c 'import os, time; print(os.ttyname(os.openpty()[1]), flush=True); time.sleep(600)' >name 3>&- &
	wait_for test -s name
	each_back_end check_other_terminal
}

start_display() {
	Xvfb -displayfd 5 -nolisten tcp -noreset 5>display 3>&- >/dev/null 2>&1 &
	wait_for test -s display
	DISPLAY=:$(cat display)
	export DISPLAY
}

check_xterm() {
	rm -f result
	timeout 60 "$HOLDALL" run --sandbox --allow display --allow terminal --allow write=. bundle -e sh -c 'tty >result'
	expect_in "$(cat result)" /dev/pts/
	run -1 holdall run --sandbox --explain bundle
	expect_in "$output" '--allow display'
}

@test "display and terminal: xterm runs a shell" {
	holdall pack xterm --entry tty=tty --add /bin/sh --level fast -o bundle
	start_display
	each_back_end check_xterm
}

check_opengl() {
	for grants in display 'display --allow net'; do
		# shellcheck disable=SC2086
		run -0 holdall run --sandbox --allow $grants bundle -B
		expect_in "$output" 'OpenGL renderer string: llvmpipe'
	done
}

@test "display is enough for OpenGL in software" {
	holdall pack glxinfo.x86_64-linux-gnu --level fast -o bundle
	start_display
	each_back_end check_opengl
}

check_sound() {
	local before
	before=$(stat -c %s played)
	run -1 holdall run --sandbox --allow read=noise bundle -D pulse -f cd noise
	timeout 60 "$HOLDALL" run --sandbox --allow read=noise --allow audio bundle -D pulse -f cd noise
	expect_in "$(tail -c "+$((before + 1))" played | tr -d '\0' | head -c 100)" UUUUUUUU
}

@test "audio: an ALSA program plays through the host's PulseAudio" {
	holdall pack aplay --level fast -o bundle
	export XDG_RUNTIME_DIR=$PWD/run HOME=$PWD
	mkdir -m 700 run
	head -c 40000 /dev/zero | tr '\0' U >noise
	pulseaudio -n --exit-idle-time=-1 -L module-native-protocol-unix \
		-L "module-pipe-sink file=$PWD/sink format=s16le rate=44100 channels=2 use_system_clock_for_timing=yes" 3>&- &>log &
	wait_for test -p sink -a -S run/pulse/native
	cat sink >played 3>&- &
	wait_for test -e played
	each_back_end check_sound
}

check_jetson() {
	run -0 in_empty_root --ro-bind bundle /bundle --bind /proc /proc --setenv HOLDALL_SANDBOX "$HOLDALL_SANDBOX" \
		--dev-bind /dev/null /dev/nvmap --dev-bind /dev/zero /dev/nvhost-ctrl-gpu \
		--dev-bind /dev/zero /dev/nvgpu/igpu0/ctrl -- bundle --holdall-allow gpu \
		-c ': <>/dev/nvmap <>/dev/nvhost-ctrl-gpu <>/dev/nvgpu/igpu0/ctrl && echo opened'
	expect "$output" opened
}

@test "gpu: Jetson's devices can be opened" {
	needs_namespaces
	pack_shell
	mv shell bundle
	each_back_end check_jetson
}
