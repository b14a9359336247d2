# What packages' install scripts would make, against what the real tools make.

load support/common
load support/mirror

# Makes ./root of the folder ./files.
install_files() {
	offer bookworm sample 1
	publish bookworm
	fetching make-root bookworm amd64 root sample
}

@test "alternatives, links and settings come from loops, functions and variables, and nothing is run" {
	for name in low high tool-a tool-b helper; do install -D /dev/null files/opt/sample/$name; done
	mkdir -p files/usr/bin files/etc
	touch files/usr/bin/taken
	echo default >files/opt/sample/settings
	postinst <<-'END'
		#!/bin/sh
		home=/opt/${DPKG_MAINTSCRIPT_PACKAGE}
		register() {
			update-alternatives --quiet --install "/usr/bin/$1" "$1" $home/$2 $3 $slaves
		}
		case "$1" in
		configure | abort-upgrade)
			register editor low 5
			slaves="--slave /usr/bin/assistant assistant $home/helper"
			register editor high 50
			slaves=
			for i in a b absent; do
				[ -e $home/tool-$i ] && register "$i" tool-$i $(priority)
			done
			register taken low 1
			ucf --three-way $home/settings /etc/sample.conf
			ln -s $home/low /etc/choice
			ln -s $home/low /usr/../../../outside
			;;
		esac
	END
	install_files
	expect "$(cd root/usr/bin && for name in *; do echo "$name=$(readlink "$name" | sed 's|../../opt/sample/||')"; done | xargs)" \
		'a=tool-a assistant=helper b=tool-b editor=high taken='
	expect "$(<root/etc/sample.conf)" default
	[ ! -L root/etc/choice ]
	[ ! -L outside ]
}

@test "the text of a here-document is not taken for commands, and hides none that follow" {
	for name in printed real; do install -D /dev/null files/opt/sample/$name; done
	mkdir -p files/usr/bin
	postinst <<-'END'
		#!/bin/sh
		cat <<EOF
		To choose it, run:
		update-alternatives --install /usr/bin/printed printed /opt/sample/printed 1
		That's all.
		EOF
		update-alternatives --install /usr/bin/real real /opt/sample/real 1
	END
	install_files
	expect "$(ls root/usr/bin)" real
}

@test "GLib tells the same types by the MIME cache as by update-mime-database's" {
	install -Dt files/usr/share/mime/packages /usr/share/mime/packages/freedesktop.org.xml
	echo '<mime-info><mime-type' >files/usr/share/mime/packages/broken.xml
	mkdir -p real/mime samples
	cp -r files/usr/share/mime/packages real/mime
	XDG_DATA_DIRS=$PWD/real update-mime-database real/mime 2>/dev/null
	run -0 install_files
	expect_in "$output" 'skipping /usr/share/mime/packages/broken.xml'

	# A name for each pattern that only one type has, and contents under names that tell nothing.
	grep -v '^#' real/mime/globs2 | cut -d: -f3 | sort -f | uniq -iu | grep -v '[][?]' | tr '*' x >names
	while read -r name; do echo text >"samples/$name"; done <names
	gzip <names >samples/1
	tar -cf samples/2 names
	zip -q - names >samples/3
	pbmmake 2 2 | pnmtopng >samples/4
	pbmmake 2 2 | pnmtotiff >samples/5 2>/dev/null
	printf '<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>' >samples/6
	cp /usr/bin/true samples/7
	cp "$REPOSITORY/scripts/lint" samples/8
	cp mirror/pool/bookworm/sample_1_amd64.deb samples/9
	types() {
		XDG_DATA_HOME=/absent XDG_DATA_DIRS=$1 gio info -a standard::content-type,standard::icon,standard::description samples/*
	}
	types "$PWD/real" >expected
	types "$PWD/root/usr/share" | diff expected -
	[ "$(grep content-type expected | sort -u | wc -l)" -gt 500 ]
}

@test "GSettings reads the same from the compiled schemas as from glib-compile-schemas's" {
	schemas=usr/share/glib-2.0/schemas
	install -Dt files/$schemas /usr/share/glib-2.0/schemas/org.gtk.Settings.*.xml "$FIXTURES/sample.gschema.xml"
	printf '[org.example.sample]\nsize=7\n[org.example.sample:Desktop]\nmode="slow"\n' >files/$schemas/10.gschema.override
	mkdir real
	glib-compile-schemas --strict --targetdir real files/$schemas
	install_files
	settings() {
		local key
		export GSETTINGS_BACKEND=keyfile XDG_CONFIG_HOME=$PWD/config XDG_DATA_DIRS=/absent GSETTINGS_SCHEMA_DIR=$1
		install -Dm644 /dev/stdin config/glib-2.0/settings/keyfile <<<$'[org/example/sample]\nmode="quick"'
		gsettings list-recursively | sort
		gsettings list-relocatable-schemas | sort
		gsettings list-children org.example.sample
		for key in $(gsettings list-keys org.example.sample | sort); do gsettings range org.example.sample "$key"; done
	}
	(settings "$PWD/real") >expected
	(settings "$PWD/root/$schemas") | diff expected -
	expect_in "$(<expected)" "org.example.sample mode 'fast'"
	expect_in "$(<expected)" 'org.example.sample size uint32 7'
}

@test "GdkPixbuf finds its loaders in the list, and an unknown one is named" {
	loaders=$LIBRARIES/gdk-pixbuf-2.0/2.10.0/loaders
	install -Dt "files$loaders" "$loaders"/*.so
	touch "files$loaders/libpixbufloader-novel.so"
	run -0 install_files
	expect_in "$output" 'will not use'
	read -ra flags < <(pkg-config --cflags --libs gdk-pixbuf-2.0)
	compile sizes image_size.c "${flags[@]}"
	pgmramp -lr 3 2 | pgmtoppm red >image.ppm
	for format in bmp gif xpm; do "ppmto$format" <image.ppm >image.$format 2>/dev/null; done
	pnmtotiff <image.ppm >image.tiff 2>/dev/null
	echo '<svg xmlns="http://www.w3.org/2000/svg" width="3" height="2"/>' >image.svg
	expect "$(GDK_PIXBUF_MODULE_FILE=$PWD/root$loaders.cache ./sizes image.* | xargs)" '3x2 3x2 3x2 3x2 3x2 3x2'
	GDK_PIXBUF_MODULE_FILE=/dev/null run -1 ./sizes image.bmp
}

@test "a .deb over a folder joins its database, and the folder stays as it is" {
	CC=musl-gcc compile files/usr/bin/old probe.c -static
	install_files
	CC=musl-gcc compile files/usr/bin/new probe.c -static
	deb=$(build_deb ./files later 2)
	tar -cf before.tar root
	holdall pack new --entry old=old --from root --from "$deb" -o bundle
	expect "$(holdall inspect bundle --sbom | jq -r '.components[].purl // empty' | sed 's|.*/||; s|?.*||' | sort | xargs)" 'later@2 sample@1'
	tar -cf - root | cmp - before.tar
}

@test "a packed package whose script runs a generator of its own is warned of" {
	CC=musl-gcc compile files/usr/bin/app probe.c -static
	for name in make-index ldconfig; do install -D /dev/null files/usr/sbin/$name; done
	postinst <<<$'#!/bin/sh\nldconfig\nabsent-tool\nif true; then make-index --all; fi'
	install_files
	run -0 holdall pack app --from root -o bundle
	expect_in "$output" 'the install script of sample runs make-index'
	expect "$(findings 0 bundle)" 'warning incomplete'
}
