# What glibc loads behind a program's back, and the host's settings.

load support/common

pack_libc_user() {
	needs_namespaces
	compile app libc_user.c -pthread
	holdall pack ./app -o bundle
}

# Runs the bundle on this host, with the folder ./etc in place of /etc.
with_etc() {
	cp -n /etc/ld.so.cache etc/
	bwrap --dev-bind / / --unshare-net --ro-bind etc /etc "$@"
}

@test "iconv, UTF-8, thread cancellation and localhost work in an empty root, for i386 too" {
	for compiler in cc "cc -m32"; do
		CC=$compiler pack_libc_user
		expect "$(in_empty_root --setenv LANG C.UTF-8 -- bundle iconv)" 65e5672c
		expect "$(in_empty_root bundle iconv)" 65e5672c
		expect "$(in_empty_root --setenv LANG C.UTF-8 -- bundle locale)" "2 e9"
		expect "$(in_empty_root bundle cancel)" cancelled
		expect "$(in_empty_root bundle host localhost)" 127.0.0.1
		expect "$(in_empty_root bundle user root)" "root 0 /root root"
		expect "$(in_empty_root bundle user ada)" "no such user"
	done
}

@test "a missing UTF-8 locale stands in for the user's, and not for one asked for by name" {
	pack_libc_user
	expect "$(in_empty_root --setenv LANG de_DE.UTF-8 -- bundle locale)" "2 e9"
	expect "$(in_empty_root bundle locale de_DE.UTF-8)" "no such locale"
}

@test "the iconv program converts Shift JIS in an empty root" {
	needs_namespaces
	holdall pack iconv -o bundle
	expect "$(printf '\x93\xfa\x96\x7b' | in_empty_root bundle -f SHIFT_JIS -t UTF-8)" 日本
}

@test "the host's passwd and hosts win, even over packed ones and with a broken module named" {
	needs_namespaces
	compile app libc_user.c -pthread
	mkdir etc packed
	echo 'ada:x:1815:7::/packed:' >packed/passwd
	holdall pack ./app --add packed --map packed=/etc -o bundle
	echo 'ada:x:1815:7::/host:' >etc/passwd
	echo 'math:x:7:' >etc/group
	echo '127.0.0.9 engine' >etc/hosts
	printf '%s: broken\n' passwd group hosts >etc/nsswitch.conf
	expect "$(in_empty_root --ro-bind etc /etc -- bundle user ada)" "ada 1815 /host math"
	expect "$(in_empty_root --ro-bind etc /etc -- bundle host engine)" 127.0.0.9
	holdall pack cat --add packed --map packed=/etc -o packed-cat
	expect "$(in_empty_root --ro-bind etc /etc -- packed-cat /etc/passwd)" "$(cat etc/passwd)"
	expect "$(in_empty_root packed-cat /etc/passwd)" "$(cat packed/passwd)"
}

@test "users that only a host module knows resolve, and the module stays out of the process" {
	pack_libc_user
	mkdir etc extra
	echo 'grace:x:1906:1906::/navy:/bin/sh' >extra/passwd
	printf '%s\n' navy:x:1906: cobol:x:1959:grace >extra/group
	printf '%s: files extrausers\n' passwd group >etc/nsswitch.conf
	host=(--tmpfs /var/lib --ro-bind extra /var/lib/extrausers)
	expect "$(with_etc "${host[@]}" ./app user grace)" "grace 1906 /navy navy cobol"
	expect "$(with_etc "${host[@]}" ./bundle user grace)" "grace 1906 /navy navy cobol"
	expect "$(with_etc "${host[@]}" ./bundle user nobody-at-all)" "no such user"
}

@test "a host module is not loaded even from the caller's library path, yet its names resolve" {
	pack_libc_user
	compile lib/libnss_mock.so.2 nss_module.c -shared -fPIC
	mkdir etc
	echo 'hosts: files mock' >etc/nsswitch.conf
	run -0 with_etc env "LD_LIBRARY_PATH=$PWD/lib" ./app host printer
	expect "${lines[*]}" "module loaded into app 127.0.0.77"
	run -0 with_etc env "LD_LIBRARY_PATH=$PWD/lib" ./bundle host printer
	expect "${lines[*]}" "module loaded into getent 127.0.0.77"
}

@test "the host's time zone applies" {
	needs_namespaces
	holdall pack date -o bundle
	expect "$(in_empty_root --ro-bind /usr/share/zoneinfo/Asia/Tokyo /etc/localtime -- bundle -d @0 +%H)" 09
}

@test "a program that needs none of this does not grow" {
	library libgreet.so greet hello
	caller app greet libgreet.so '-Wl,-rpath,$ORIGIN'
	holdall pack ./app -o bundle
	files=$(files_of bundle)
	expect_in "$files" libgreet.so
	expect "$(grep -cE 'redirect|gconv|locale|libgcc|libnss' <<<"$files")" 0
}

@test "TLS finds the certificate store in each distribution's place" {
	needs_namespaces
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost \
		-addext subjectAltName=IP:127.0.0.1 -keyout key -out certificate 2>/dev/null
	openssl s_server -accept 127.0.0.1:0 -key key -cert certificate -www >server 2>&1 3>&- &
	wait_for grep -q ACCEPT server
	address=$(sed -n 's/^ACCEPT //p' server)
	holdall pack curl -o curl
	holdall pack openssl -o openssl
	for store in /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/ca-bundle.pem /etc/ssl/cert.pem; do
		in_empty_root --ro-bind certificate $store -- curl -sSf -o /dev/null "https://$address/"
		in_empty_root --ro-bind certificate $store -- openssl s_client -verify_return_error -connect "$address" </dev/null >/dev/null
	done
	run -77 in_empty_root curl -sSf "https://$address/"
	run -1 in_empty_root openssl s_client -verify_return_error -connect "$address"
	expect_in "$output" 'certificate verify failed'

	# git's curl, with GnuTLS, reads the files in a folder. It gets as far as the server's answer.
	holdall pack git --add /usr/lib/git-core/git-remote-https --level fast -o git
	for folder in /elsewhere /etc/ssl/certs; do
		run -128 in_empty_root --dir $folder --ro-bind certificate /etc/ssl/cert.pem -- git ls-remote "https://$address/"
		expect_in "$output" 'is this a git repository?'
	done
	in_empty_root --ro-bind certificate /mine --setenv CURL_CA_BUNDLE /mine -- curl -sSf -o /dev/null "https://$address/"
}

@test "a static program gets the store by a variable, which inspect lists and the caller overrides" {
	needs_namespaces
	compile app certificate_user.c -static
	holdall pack ./app -o bundle
	expect_in "$(holdall inspect bundle)" SSL_CERT_FILE
	fedora=(--ro-bind app /etc/pki/tls/certs/ca-bundle.crt)
	expect "$(in_empty_root "${fedora[@]}" -- bundle)" /etc/pki/tls/certs/ca-bundle.crt
	expect "$(in_empty_root "${fedora[@]}" --setenv SSL_CERT_FILE /mine -- bundle)" /mine
	expect "$(in_empty_root bundle)" unset
}

@test "OpenSSL's legacy provider, a terminal's description and a font are there in an empty root" {
	needs_namespaces
	for program in openssl tput fc-match; do
		holdall pack $program -o $program
	done
	expect_in "$(in_empty_root openssl list -providers -provider legacy)" 'status: active'
	expect "$(in_empty_root tput -T xterm-256color colors)" 256
	expect_in "$(in_empty_root fc-match sans)" 'DejaVu Sans'
}

@test "the host's fonts and their configuration win, also with unknown elements in it" {
	needs_namespaces
	holdall pack fc-match -o bundle
	echo '<fontconfig><future-element/><dir>/fonts</dir></fontconfig>' >fonts.conf
	run -0 --separate-stderr in_empty_root --ro-bind fonts.conf /etc/fonts/fonts.conf \
		--ro-bind /usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf /fonts/host.ttf -- bundle sans
	expect_in "$output" host.ttf
}

@test "Perl and bash take a UTF-8 locale that the host lacks without a warning" {
	needs_namespaces
	holdall pack perl --level fast -o perl
	holdall pack bash --level fast -o bash
	for variable in LANG LC_ALL; do
		expect "$(in_empty_root --setenv $variable en_US.UTF-8 -- perl -MI18N::Langinfo=langinfo,CODESET -e 'print langinfo CODESET' 2>&1)" UTF-8
		expect "$(in_empty_root --setenv $variable en_US.UTF-8 -- bash -c 'word=é; echo ${#word}' 2>&1)" 1
	done
}

@test "C++ gets such a locale too, with a packed catalogue, in its own folder or the default one" {
	needs_namespaces
	mkdir -p locale/de/LC_MESSAGES host/fr
	printf 'msgid "yes"\nmsgstr "ja"\n' | msgfmt -o locale/de/LC_MESSAGES/tool.mo -
	CC=c++ compile app translated.cpp
	holdall pack ./app --add locale/de/LC_MESSAGES/tool.mo --level fast -o own
	holdall pack ./app --add locale/de/LC_MESSAGES/tool.mo --map locale=/usr/share/locale --level fast -o default
	german=(--setenv LANG de_AT.UTF-8)
	expect "$(in_empty_root "${german[@]}" --ro-bind host "$PWD/locale" -- own "$PWD/locale")" 'ja 6'
	expect "$(in_empty_root "${german[@]}" --ro-bind host /usr/share/locale -- default)" 'ja 6'
	expect "$(in_empty_root --setenv LANG fr_FR.UTF-8 -- default)" 'yes 6'
	expect "$(in_empty_root --setenv LANG fr_FR.UTF-8 --setenv LC_MESSAGES de_DE.UTF-8 -- default)" 'ja 6'
}

@test "a packed time zone serves a host that lacks it, also after TZ changes" {
	needs_namespaces
	holdall pack date --add /usr/share/zoneinfo/Asia --level fast -o bundle
	expect "$(in_empty_root --setenv TZ Asia/Tokyo -- bundle -d @0 +%H)" 09
	expect "$(in_empty_root --setenv TZ :Asia/Tokyo -- bundle -d 'TZ="Asia/Dubai" 2020-01-01 04:00' +%H)" 09
	expect "$(in_empty_root --setenv TZ Asia/Tokyo --ro-bind /usr/share/zoneinfo/UTC /usr/share/zoneinfo/Asia/Tokyo -- bundle -d @0 +%H)" 00
}

@test "the packed font is found where the host's folder is empty, and does not join the host's fonts" {
	needs_namespaces
	holdall pack fc-list -o bundle
	expect_in "$(in_empty_root --dir /usr/share/fonts -- bundle)" DejaVuSans.ttf
	expect_in "$(in_empty_root --dir /usr/share/fonts/truetype -- bundle)" DejaVuSans.ttf
	expect "$(in_empty_root --ro-bind /usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf /usr/share/fonts/host.ttf -- bundle -f '%{file}')" \
		/usr/share/fonts/host.ttf
}
