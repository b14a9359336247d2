# Promise 7: a write lasts or fails, and reaches no other file, bundle or run. And who may read.

load support/common
load support/cache

# pack_writer BUNDLE: with a large file, a small one and its twin.
pack_writer() {
	mkdir -p data
	head -c 2000000 /dev/zero | tr '\0' o >data/large
	head -c 100000 /dev/zero | tr '\0' o | tee data/one >data/twin
	compile writer raw_writer.c
	ln -sf writer link-to-writer
	holdall pack ./link-to-writer --add data --env "NAME=$1" -o "$1"
	"./$1" /dev/null
}

@test "an ordinary user can neither add, replace nor remove anything in the tree, and can clear it" {
	needs_shared_locks
	holdall pack dash -o bundle
	mkdir -m 777 home
	cp "$HOLDALL" tool
	export HOLDALL_CACHE=$PWD/home/cache
	tree=$(as_user ./bundle -c true && as_user ./bundle --holdall-info | sed -n 's/^tree  *//p')
	expect "$(as_user find "$tree" ! -type l -writable -printf '%P\n' | sort | xargs)" '.holdall/lock .holdall/state'
	as_user touch "$tree/.holdall/hosts/file"
	expect_in "$(as_user ./tool cache clear)" 'unpacked bundles removed: 1 '
	expect_silent find home/cache/v2/{trees,hosts,work} -mindepth 1
}

@test "root's raw write reaches no twin, and no later run of any bundle that shares the file" {
	needs_root
	pack_writer first
	pack_writer second
	[ "$(data_of first)/large" -ef "$(data_of second)/large" ]
	./first "$(data_of first)/one" CHANGED
	expect "$(./first "$(data_of first)/twin")" oooooooo
	./first "$(data_of first)/large" CHANGED
	for bundle in second first; do
		run -0 --separate-stderr "./$bundle" "$(data_of $bundle)/large"
		expect "$output" oooooooo
		expect_in "$stderr" 'restoring the cached copy'
	done
	diff -r data "$(data_of first)"
	expect_silent ./first /dev/null
}

@test "root's raw write to a large twin is undone in both files" {
	needs_root
	mkdir data
	head -c 2000000 /dev/zero | tr '\0' o >data/large-twin
	pack_writer bundle
	[ "$(data_of bundle)/large" -ef "$(data_of bundle)/large-twin" ]
	./bundle "$(data_of bundle)/large-twin" CHANGED
	expect "$(./bundle "$(data_of bundle)/large")" oooooooo
	diff -r data "$(data_of bundle)"
}

@test "root's static program shares no file, and what it wrote is undone or moved at the next start" {
	needs_root
	pack_writer other
	CC='musl-gcc -static' pack_writer static
	folder=$(data_of static)
	./static "$folder/large" CHANGED
	cmp data/large "$(data_of other)/large"
	./static "$folder/one" CHANGED
	./static "$folder/saved" precious
	run -0 --separate-stderr ./static "$folder/one"
	expect "$output" oooooooo
	diff -r data "$folder"
	rescued=${stderr#*are now in }
	holdall cache clear
	expect "$(cat "${rescued%%;*}$PWD/data/saved")" precious
}

@test "the daily check undoes a change that keeps a file's size" {
	pack_writer bundle
	chmod u+w "$(data_of bundle)/one"
	./writer "$(data_of bundle)/one" CHANGED
	chmod u-w "$(data_of bundle)/one"
	next_day ./bundle
	./bundle /dev/null
	diff -r data "$(data_of bundle)"
}

@test "--holdall-doctor names and repairs each kind of damage" {
	mkdir -p data/folder outside
	echo inside >data/folder/file
	echo outside >outside/file
	ln -s one data/link
	pack_writer bundle
	expect_in "$(./bundle --holdall-doctor)" '[tree-intact]'
	folder=$(data_of bundle)
	repairs() {
		run -0 ./bundle --holdall-doctor
		expect_in "$output" "$1"
		expect_in "$output" '[tree-repaired]'
		diff -r --no-dereference data "$folder"
		expect_silent find "$folder" ! -type l -perm /222
		expect_in "$(./bundle --holdall-doctor)" '[tree-intact]'
	}
	lose "$folder/one"
	repairs '/data/one is missing'
	lose "$folder/folder"
	repairs '/data/folder is missing, and 1 more'
	for file in twin large; do
		touch -r "$folder/$file" time
		chmod u+w "$folder/$file"
		flip_bit "$folder/$file" 99999
		touch -r time "$folder/$file"
		repairs ' has changed'
	done
	chmod u+w "$folder/large"
	echo more >>"$folder/large"
	repairs '/data/large has changed'
	chmod u+w "$folder"
	ln -sf twin "$folder/link"
	repairs '/data/link has changed'
	chmod u+w "$folder"
	touch "$folder/extra"
	repairs '/data/extra was added'
	lose "$folder/folder"
	chmod u+w "$folder"
	ln -s "$PWD/outside" "$folder/folder"
	repairs '/data/folder has changed'
	expect "$(cat outside/file)" outside
}

@test "--holdall-doctor fails for a damaged tree that it cannot repair" {
	needs_namespaces
	pack_writer bundle
	read_only=(bwrap --dev-bind / / --ro-bind "$PWD/cache" "$PWD/cache")
	expect_in "$("${read_only[@]}" ./bundle --holdall-doctor)" '[tree-intact]'
	lose "$(data_of bundle)/one"
	run -125 "${read_only[@]}" ./bundle --holdall-doctor
	expect_in "$output" '/data/one is missing'
	expect_in "$output" '[tree-damaged]'
}

pack_daemon() {
	needs_root
	mkdir opt
	echo 42 >opt/data
	library opt/libplugin.so greet hello
	compile daemon daemon.c
	holdall pack ./daemon --add opt -o bundle
	rm -r opt
	DAEMON=(./bundle "$PWD/opt/data" "$PWD/opt/libplugin.so")
}

@test "a daemon that drops root keeps its files, also under a closed home or an earlier stub's cache" {
	needs_namespaces
	pack_daemon
	expect "$(umask 077 && "${DAEMON[@]}")" 'data=1 plug-in=1'
	unset HOLDALL_CACHE
	mkdir -p system tmp open/.cache
	mkdir -m 700 closed open/.cache/holdall
	host=(bwrap --dev-bind / / --bind system /var/cache --cap-add ALL env "TMPDIR=$PWD/tmp")
	for home in open closed; do
		expect "$("${host[@]}" "HOME=$PWD/$home" "${DAEMON[@]}")" 'data=1 plug-in=1'
	done
	expect "$(find open closed system tmp -name trees -printf '%h ')" 'open/.cache/holdall/v2 system/holdall/v2 '
	expect_in "$("${host[@]}" "HOME=$PWD/closed" "$HOLDALL" cache list)" /var/cache/holdall/v2/trees/
}

@test "other users can list nothing in root's cache, nor enter the tree of a bundle that they cannot read" {
	pack_daemon
	"${DAEMON[@]}"
	for folder in cache cache/v2 cache/v2/*; do
		run -2 as_user ls "$folder"
	done
	./bundle --holdall-clean
	chmod o-r bundle
	expect "$("${DAEMON[@]}")" 'data=0 plug-in=0'
	run -1 as_user cat "$(tree_of ./bundle)$PWD/opt/data"
	expect_in "$output" 'Permission denied'
}

@test "nginx, started as root, serves a packed page" {
	needs_root
	mkdir www
	echo welcome >www/index.html
	holdall pack /usr/sbin/nginx --add www -o bundle
	rm -r www
	cat >nginx.conf <<-END
		daemon off; user nobody nogroup; pid $PWD/pid; events {}
		http {
			access_log off;
			$(for use in client_body proxy fastcgi uwsgi scgi; do echo "${use}_temp_path $PWD/$use;"; done)
			server { listen unix:$PWD/socket; root $PWD/www; }
		}
	END
	./bundle -e stderr -c "$PWD/nginx.conf" 3>&- &
	wait_for test -s pid
	page=$(curl -s --unix-socket socket http://localhost/) || true
	kill $!
	expect_exit 0 $!
	expect "$page" welcome
}
