# What pack takes by the package database and by the names that files hold.

load support/common
load support/environments
load support/packages

LIB=/usr/lib/x86_64-linux-gnu

@test "a program gets its package's data, translations and settings, and not its manual or its siblings" {
	make_root
	finder root/usr/bin/app
	finder root/usr/bin/sibling
	files=(/usr/share/app/data /usr/share/locale/de/LC_MESSAGES/app.mo /etc/app.conf /usr/share/doc/app/README /usr/share/man/man1/app.1)
	for file in "${files[@]}"; do put "$file"; done
	package app -- /usr/bin/{app,sibling} "${files[@]}"
	put /usr/share/app/generated.cache
	put /etc/app.local

	expect "$(warning_codes app --from root)" ""
	expect "$(packed_names '^/(etc|usr/(bin|share))/')" 'app app.conf app.mo data generated.cache'
	expect "$(./bundle read /usr/share/app/data)" data
	expect "$(./bundle read /etc/app.conf)" app.conf
	holdall pack app --from root --minimal -o bundle
	expect "$(packed_names '^/(etc|usr/(bin|share))/')" app
}

@test "the host's setting beats the packed default, and the packed data beats the host's" {
	make_root
	finder root/usr/bin/app
	put /etc/debian_version packed
	put /usr/share/base-files/motd packed
	package app -- /usr/bin/app /etc/debian_version /usr/share/base-files/motd
	holdall pack app --from root -o bundle
	expect "$(./bundle read /etc/debian_version)" "$(cat /etc/debian_version)"
	expect "$(./bundle read /usr/share/base-files/motd)" packed
	run -1 ./bundle read /usr/share/base-files/profile
}

@test "a changed setting, a private file and a key stay out, and doctor knows" {
	make_root
	finder root/usr/bin/app /etc/app /home /var/lib/app /usr/lib/app.conf
	ln -s /etc/app/changed.conf root/usr/lib/app.conf
	put /etc/app/changed.conf
	put /etc/app/default.conf
	put /usr/share/app/data
	put /var/lib/app/empty
	put /home/readme
	package app -- /usr/bin/app /etc/app/{changed,default}.conf /usr/share/app/data /var/lib/app/empty /home/readme
	put /etc/app/changed.conf password=1
	put /etc/app/local.conf
	put /var/lib/app/database
	put /home/user/diary
	put /usr/share/app/notes
	put /usr/share/app/key $'-----BEGIN PRIVATE KEY-----\nabc'
	put /usr/share/app/private
	chmod 600 root/usr/share/app/private

	expect "$(warning_codes app --from root)" 'changed-setting left-out-path left-out-private'
	expect "$(packed_names '^/(etc|home|var|usr/share)/')" 'data default.conf readme'
	run -0 holdall doctor bundle
	expect_not_in "$output" 'found no error'
	expect "$(findings 0 bundle)" 'warning incomplete'
	expect_in "$(./bundle --holdall-doctor)" 'may be incomplete'
	expect "$(warning_codes app --from root --add /etc/app/changed.conf --exclude /var/lib/app --exclude notes)" ""
	expect_in "$(holdall doctor bundle)" 'found no error'
}

@test "data packages come along, also behind links and alternatives, and large optional ones are named" {
	make_root
	finder root/usr/bin/app
	for name in needed provided linked small large suggested; do put "/usr/share/$name/$name"; done
	mkdir root/usr/share/app
	ln -s ../linked root/usr/share/app/profiles
	package app 'Depends: needed (>= 1), absent | virtual' 'Recommends: small, large' 'Suggests: suggested' -- /usr/bin/app /usr/share/app/profiles
	package provided 'Provides: virtual (= 1)' -- /usr/share/provided/provided
	package large 'Installed-Size: 500000' -- /usr/share/large/large
	for name in needed linked small suggested; do package "$name" -- "/usr/share/$name/$name"; done

	run -0 holdall pack app --from root -o bundle
	expect_in "$output" '--package large'
	expect "$(packed_names ^/usr/share/)" 'linked needed provided small'
	expect "$(./bundle read /usr/share/app/profiles/linked)" linked
	expect "$(warning_codes app --from root --package large)" ""
	expect "$(./bundle read /usr/share/large/large)" large
	refuses 1 'no such package' holdall pack app --from root --package absent
}

@test "a library gets its own data and what it opens by name, but not all that it names" {
	make_root
	finder "root$LIB/libgeneral.so.1" libopened.so.1 libhuge.so.1 /usr/lib/daemon -- -shared -fPIC -Wl,-soname,libgeneral.so.1
	finder root/usr/bin/app -- "root$LIB/libgeneral.so.1"
	library "root$LIB/libopened.so.1" value opened
	library "root$LIB/libhuge.so.1" value huge
	put /usr/share/general/table
	put /usr/share/locale/de/LC_MESSAGES/general.mo
	put /usr/lib/daemon/unit
	package app 'Depends: libgeneral1' -- /usr/bin/app
	package libgeneral1 'Source: general' 'Depends: general-data' -- "$LIB/libgeneral.so.1"
	package general-data 'Source: general' -- /usr/share/general/table /usr/share/locale/de/LC_MESSAGES/general.mo
	package daemon 'Source: general' -- /usr/lib/daemon/unit
	package libopened1 -- "$LIB/libopened.so.1"
	package libhuge1 'Installed-Size: 50000' -- "$LIB/libhuge.so.1"

	holdall pack app --from root -o bundle
	expect "$(packed_names 'general|opened|huge|daemon')" 'libgeneral.so.1 libopened.so.1 table'
	expect "$(./bundle load libopened.so.1)" opened
}

@test "a library in .note.dlopen, and a dependency that nothing links to, can be opened by name" {
	make_root
	printf '%s\n' '.section .note.dlopen,"a",@note' '.balign 4' '.long 4, 2f-1f, 0x407c0c0a' '.asciz "FDO"' \
		'1: .asciz "[{\"soname\":[\"libnoted.so.1\"]}]"' '2: .balign 4' '.section .note.GNU-stack,"",@progbits' >note.s
	finder root/usr/bin/app -- note.s
	for name in noted declared; do
		library "root$LIB/lib$name.so.1" value "$name"
		package "lib$name" -- "$LIB/lib$name.so.1"
	done
	package app 'Depends: libdeclared' -- /usr/bin/app
	holdall pack app --from root -o bundle
	expect "$(./bundle load libnoted.so.1) $(./bundle load libdeclared.so.1)" 'noted declared'
}

@test "other packages' plug-ins in a folder that the program names come with their libraries" {
	make_root
	finder root/usr/bin/app "$LIB/app/%s.so"
	library "root$LIB/libextra.so.1" extra library
	library "root$LIB/app/extra.so" value 'plug-in ' -DNEXT=extra "root$LIB/libextra.so.1"
	library "root$LIB/app/huge.so" value huge
	put /usr/share/app-extra/data
	package app -- /usr/bin/app
	package libextra1 -- "$LIB/libextra.so.1"
	package app-extra 'Depends: app, libextra1' -- "$LIB/app/extra.so" /usr/share/app-extra/data
	package app-huge 'Depends: app' 'Installed-Size: 900000' -- "$LIB/app/huge.so"

	run -0 holdall pack app --from root -o bundle
	expect_in "$output" '--package app-huge'
	expect_in "$(./bundle load "$LIB/app/extra.so")" library
	expect "$(./bundle read /usr/share/app-extra/data)" data
}

@test "a helper is taken if the package depends on it and names it, and brings its own data" {
	make_root
	finder root/usr/bin/app named undeclared xdg-open
	for name in named unnamed undeclared xdg-open; do
		finder "root/usr/bin/$name"
		put "/usr/share/$name/$name.data"
		package "$name" -- "/usr/bin/$name" "/usr/share/$name/$name.data"
	done
	package app 'Depends: named, unnamed, xdg-open' -- /usr/bin/app
	holdall pack app --from root -o bundle
	expect "$(packed_names '^/usr/(bin|share)/')" 'app named named.data'
	expect "$(./bundle run named read /usr/share/named/named.data)" named.data
}

@test "a setuid helper stays out, and a setgid one or data in a setgid directory does not" {
	make_root
	finder root/usr/bin/app plain as-user as-group
	for name in plain as-user as-group; do finder "root/usr/bin/$name"; done
	put /usr/share/app/shared/data.cache
	package helpers -- /usr/bin/{plain,as-user,as-group}
	put /usr/share/app/table
	package app 'Depends: helpers' -- /usr/bin/app /usr/share/app/table
	chmod u+s root/usr/bin/as-user
	chmod g+s root/usr/bin/as-group root/usr/share/app/{,shared,table}
	holdall pack app --from root -o bundle
	expect "$(packed_names '^/usr/(bin|share)/')" 'app as-group data.cache plain table'
}

@test "rpm's requirements and changed settings count" {
	make_root
	rm -r root/var/lib/dpkg
	finder root/usr/bin/app
	put /etc/app.conf
	put /etc/changed.conf
	put /usr/share/tables/table
	printf '%s\n' 'Name: app' 'Version: 3' 'Release: 1' 'License: MIT' 'Summary: app' 'AutoReq: no' 'Requires: tables' %description \
		'%package data' 'Summary: data' 'Provides: tables' '%description data' \
		%install "cd $PWD/root && cp -r --parents etc usr/bin usr/share %{buildroot}" \
		%files /usr/bin/app '%config /etc/*.conf' '%files data' /usr/share/tables >app.spec
	rpmbuild --quiet -bb --define "_topdir $PWD/top" --define '_build_id_links none' app.spec
	rpm --dbpath "$PWD/root/var/lib/rpm" --install --justdb --nodeps top/RPMS/*/*.rpm 2>/dev/null
	put /etc/changed.conf secret
	expect "$(warning_codes app --from root)" changed-setting
	expect "$(packed_names '^/(etc|usr/share)/')" 'app.conf table'
}

@test "a conda package brings its data and its dependencies', and no other package's" {
	finder env/bin/app
	mkdir -p env/conda-meta env/share/{app,tables,other}
	for name in app tables other; do echo "$name" >"env/share/$name/$name.data"; done
	jq -n '{name: "app", depends: ["tables >=1,<2"], files: ["bin/app", "share/app/app.data"]}' >env/conda-meta/app.json
	for name in tables other; do
		jq -n --arg name "$name" '{name: $name, files: ["share/\($name)/\($name).data"]}' >"env/conda-meta/$name.json"
	done
	holdall pack env/bin/app -o bundle
	mv env gone
	expect "$(packed_names /env/share/)" 'app.data tables.data'
	expect "$(./bundle read "$PWD/env/share/tables/tables.data")" tables
}

@test "a conda package's own folder ends inside its environment" {
	library project/env/private/libgreet.so greet hello
	echo packed >project/env/private/greet.data
	conda_package project/env greet '' private/libgreet.so private/greet.data
	echo mine >project/notes.pyc
	caller app greet -Lproject/env/private -lgreet "-Wl,-rpath,$PWD/project/env/private"
	holdall pack ./app -o bundle
	expect "$(packed_names /project/)" 'greet.data libgreet.so'
}

@test "a program that links to conda's sysroot does not get the rest of it" {
	library env/sysroot/lib64/libgreet.so greet hello
	finder env/sysroot/usr/bin/gencat
	conda_package env sysroot_linux-64 '' sysroot/lib64/libgreet.so sysroot/usr/bin/gencat
	caller app greet -Lenv/sysroot/lib64 -lgreet "-Wl,-rpath,$PWD/env/sysroot/lib64"
	holdall pack ./app -o bundle
	expect "$(packed_names /env/)" libgreet.so
}

@test "a package that was made with the program comes, though it has a module of another language" {
	make_root
	finder root/usr/bin/app
	put /usr/share/app/theme
	put /usr/share/perl5/App.pm
	package app-common 'Source: app' -- /usr/share/app/theme /usr/share/perl5/App.pm
	package app 'Depends: app-common' -- /usr/bin/app
	holdall pack app --from root -o bundle
	expect "$(packed_names share/app/)" theme
}

@test "a private script does not take the place of the system's program of that name" {
	needs_namespaces
	make_root
	cp /usr/bin/dash root/usr/bin/sh
	install -D /dev/stdin root/usr/bin/app <<<$'#!/usr/bin/sh\n. /usr/share/app/diff'
	install -D /dev/stdin root/usr/share/app/run <<<$'#!/usr/bin/sh\ndiff'
	install -D /dev/stdin root/usr/share/app/diff <<<$'#!/usr/bin/sh\n[ -z "$AGAIN" ] || exit 1\nAGAIN=1 /usr/share/app/run'
	install -D /dev/stdin root/usr/bin/diff <<<$'#!/usr/bin/sh\necho system'
	package diffutils -- /usr/bin/{diff,sh}
	package app -- /usr/bin/app /usr/share/app/{run,diff}
	holdall pack app --from root -o bundle
	expect "$(in_empty_root ./bundle)" system
}

@test "a shell script of no package brings the commands that it runs, and not those that it talks about" {
	needs_namespaces
	cat >script <<-'END'
		#!/bin/sh
		# We could use sqlite3 here.
		case $1 in
		file) echo "git is not needed" ;;
		*) echo "[$(echo 2 | sed s/2/3/)]" | jq -c 'map(. + 1)' ;;
		esac
	END
	chmod +x script
	expect "$(warning_codes ./script)" ""
	expect "$(packed_names 'bin/(jq|sed|git|file|sqlite3)$')" 'jq sed'
	expect "$(in_empty_root --as-nobody ./bundle)" '[4]'
}

@test "a script of no package brings its own modules and those of installed packages" {
	needs_namespaces
	mkdir -p tool/helpers
	printf '#!/usr/bin/python3\nimport sys, sibling\nprint(sibling.answer())\n' >tool/main.py
	printf 'from helpers.deep import answer\n' >tool/sibling.py
	printf 'import numpy\ndef answer():\n    return numpy.arange(10).sum()\n' >tool/helpers/deep.py
	touch tool/unused.py tool/helpers/notes.txt
	holdall pack tool/main.py -o bundle --level fast
	expect "$(packed_names "^$PWD/tool/")" 'deep.py main.py sibling.py'
	expect "$(in_empty_root --as-nobody ./bundle)" 45
}

@test "a module that a script always imports and that is nowhere is named, and an optional one is not" {
	cat >main.py <<-'END'
		#!/usr/bin/python3
		"""For example:
		import prose
		"""
		import sys, math, json, absent.inner
		from sibling import *
		from lost import part
		try:
		    import optional
		except ImportError:
		    pass
	END
	touch sibling.py
	printf '#!/usr/bin/perl\nuse strict;\nuse File::Spec;\nuse No::Such;\n__END__\nuse Prose;\n' >main.pl
	cp /usr/bin/cat ruby
	printf '#!%s/ruby\nrequire "set"\nrequire "no/such"\nbegin\n  require "optional"\nrescue LoadError\nend\n' "$PWD" >main.rb
	missing_from() {
		holdall pack "$1" --level fast --json | jq -r '.warnings[] | select(.code == "missing-module").message'
	}
	expect "$(missing_from ./main.py)" 'main.py imports modules that are not in the bundle: absent, lost'
	expect "$(missing_from ./main.pl)" 'main.pl imports modules that are not in the bundle: No/Such'
	expect "$(missing_from ./main.rb)" 'main.rb imports modules that are not in the bundle: no/such'
	expect_in "$(holdall inspect main.pl.holdall)" 'a module that its script imports'
}

@test "a script's own module that is private stays out, and is named" {
	mkdir -p tool/parts
	printf '#!/usr/bin/python3\nimport secrets_of_mine, parts\n' >tool/main.py
	touch tool/secrets_of_mine.py tool/parts/{__init__.py,token.py,notes.txt}
	chmod -R a+rX tool
	chmod 600 tool/secrets_of_mine.py tool/parts/{token.py,notes.txt}
	run -0 holdall pack tool/main.py -o bundle --level fast
	expect "$(grep -o 'left out [^,]*, which may be private' <<<"$output" | sed 's,.*/,,; s/,.*//' | sort | xargs)" \
		'secrets_of_mine.py token.py'
	expect "$(packed_names "^$PWD/tool/")" '__init__.py main.py'
}

@test "a lock file of the first format gets just what it lists, and a new one the data too" {
	make_root
	finder root/usr/bin/app
	put /usr/share/app/listed
	put /usr/share/app/new
	package app -- /usr/bin/app /usr/share/app/{listed,new}
	holdall pack app --from root --minimal --add /usr/share/app/listed --lock new.lock -o bundle
	grep -v '^#' new.lock >app.lock
	cp app.lock before

	run -0 holdall pack app --from root --lock app.lock -o bundle
	expect_in "$output" 'remove the lock file and pack again'
	expect "$(packed_names ^/usr/share/)" listed
	cmp before app.lock
	put /usr/share/app/listed other
	run -1 holdall pack app --from root --lock app.lock -o bundle
	expect_in "$output" 'listed has changed'

	rm app.lock
	expect "$(warning_codes app --from root --lock app.lock)$(warning_codes app --from root --lock app.lock)" ""
	expect "$(packed_names ^/usr/share/)" 'listed new'
}

@test "jq and sqlite3 grow by at most 15 %" {
	for program in jq sqlite3; do
		whole=$(holdall pack "/usr/bin/$program" --json -o bundle | jq -e .size)
		least=$(holdall pack "/usr/bin/$program" --json -o bundle --minimal | jq -e .size)
		[ $((whole * 100)) -le $((least * 115)) ]
	done
}

@test "pack says what it made, and inspect shows the size by package" {
	json=$(holdall pack /usr/bin/jq --json -o 'my bundle' --exclude nothing 2>/dev/null)
	expect "$(jq -r '"\(.output) \(.size) \(.warnings[0].code)"' <<<"$json")" "my bundle $(stat -c %s 'my bundle') unused-exclude"
	expect "$(jq -c '[.id, .packages]' <<<"$json")" "$(holdall inspect 'my bundle' --json | jq -c '[.id, .packages]')"
	expect "$(jq -r '.packages[0].name' <<<"$json")" libc6
	expect_in "$(holdall inspect 'my bundle' | sed -n '/^by package/,$p')" libonig5

	expect_silent holdall pack /usr/bin/jq -o bundle
	shown=$(script -qec "$HOLDALL pack /usr/bin/jq -o bundle" /dev/null)
	expect_in "$shown" 'wrote bundle ('
	expect_in "$shown" ' MB  libc6'
}

@test "a package's private build of a library beats the system's, and a plug-in that cannot load is named" {
	make_root
	finder root/usr/lib/app/app
	library "root$LIB/libnss.so" other system
	library root/usr/lib/app/libnss.so nss own
	library root/usr/lib/app/libxul.so value 'xul ' -DNEXT=nss root/usr/lib/app/libnss.so
	library gone/libgone.so gone gone
	library root/usr/lib/app/broken.so value broken gone/libgone.so
	package app -- /usr/lib/app/{app,libnss.so,libxul.so,broken.so}
	expect "$(warning_codes /usr/lib/app/app --from root)" will-not-load
	expect_in "$(./bundle load /usr/lib/app/libxul.so)" own
}

@test "a program of no package gets the installed data that it names, and no setting" {
	make_root
	finder root/usr/local/bin/app /usr/local/share/app /usr/local/etc/app.conf /proc/self/exe
	put /usr/local/share/app/data
	put /usr/local/share/other/other
	put /usr/local/etc/app.conf password=1
	expect "$(warning_codes app --from root)" left-out-path
	expect "$(packed_names ^/usr/local/)" 'app data'
}

@test "on a system without a package database, a program does not bring each one whose name it holds" {
	make_root
	rm -r root/var/lib/dpkg
	finder root/usr/bin/app vim /usr/bin/helper
	finder root/usr/bin/helper less
	for name in vim less; do finder root/usr/bin/$name; done
	holdall pack app --from root -o bundle
	expect "$(packed_names ^/usr/bin/)" 'app helper'
}
