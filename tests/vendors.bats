# Software of no package: a prefix, a vendor's folder, an AppDir and a .jar.

load support/common
load support/packages

@test "a prefix comes whole, and is served where it lies and where it was built for" {
	finder tool/bin/app /opt/built/share/app/data /usr/local/libexec
	finder tool/libexec/app/helper
	mkdir -p tool/share/{app,man} tool/{lib/modules,work}
	echo data >tool/share/app/data
	touch tool/share/man/app.1 tool/lib/{libapp.a,modules/plug-in} tool/work/results tool/notes
	expect "$(warning_codes tool/bin/app)" ""
	mv tool gone
	expect "$(packed_names "^$PWD/")" 'app data helper plug-in'
	expect "$(./bundle read "$PWD/tool/share/app/data")" data
	expect "$(./bundle run /usr/local/libexec/app/helper read /opt/built/share/app/data)" data
}

@test "a prefix's library beats the system's of that name" {
	library tool/lib/libz.so.1 vendor own
	caller tool/bin/app vendor tool/lib/libz.so.1
	holdall pack tool/bin/app -o bundle
	expect "$(./bundle)" own
}

@test "secrets in a prefix, links out of it and a home's folders stay out" {
	mkdir -p tool/share/app/.git home/{share,.local/share}
	finder tool/bin/app "$PWD/home/diary"
	touch tool/share/app/{data,.env,private,.git/config}
	echo dear >home/diary
	chmod 600 tool/share/app/private
	ln -s "$PWD/home/diary" tool/share/app/link
	ln -s /home tool/share/app/homes
	expect "$(warning_codes tool/bin/app)" 'left-out-path left-out-private'
	expect "$(packed_names "^$PWD/|^/home")" 'app data'

	for prefix in home home/.local; do
		finder "$prefix/bin/app"
		touch "$prefix/share/mine"
		HOME=$PWD/home holdall pack "$prefix/bin/app" -o bundle
		expect "$(packed_names "^$PWD/")" app
	done
}

@test "a program in a build folder takes the library beside it, and only names the data" {
	finder build/app libplugin.so model.bin
	library build/libplugin.so value plug-in
	echo weights >build/model.bin
	run -0 holdall pack build/app -o bundle
	expect_in "$output" "--add $PWD/build/model.bin"
	expect "$(packed_names "^$PWD/")" 'app libplugin.so'
	expect "$(./bundle load libplugin.so)" plug-in
}

@test "a vendor's folder gives the program that it is named after, and the others as entries" {
	finder 'Tool-2.1 beta/bin/tool'
	library 'Tool-2.1 beta/lib/libown.so.1' own other
	caller 'Tool-2.1 beta/bin/other' own 'Tool-2.1 beta/lib/libown.so.1'
	library gone/libgone.so gone gone
	library 'Tool-2.1 beta/plugins/broken.so' value broken gone/libgone.so
	install -D /dev/stdin 'Tool-2.1 beta/resources/data' <<<data
	run -0 holdall pack 'Tool-2.1 beta/'
	expect_in "$output" 'broken.so will not load'
	mv 'Tool-2.1 beta' away
	expect "$(./tool.holdall read "$PWD/Tool-2.1 beta/resources/data")" data
	expect "$(./tool.holdall --holdall-entry other)" other
}

@test "a folder with no clear main program is refused, with the way out" {
	mkdir empty
	refuses 1 'no program' holdall pack empty
	finder kit/one
	finder kit/two
	refuses 1 '--entry one=./kit/one' holdall pack kit
	holdall pack kit --entry two=kit/two
	expect "$(holdall inspect two.holdall --json | jq -r '[.entries[].name] | join(" ")')" 'two one'
}

@test "an AppDir runs its AppRun, with APPDIR, its own libraries and its /usr" {
	needs_namespaces
	library Demo.AppDir/usr/lib/libz.so.1 value own
	finder Demo.AppDir/usr/bin/demo /usr/share/demo/data -- Demo.AppDir/usr/lib/libz.so.1
	install -Dm 644 /dev/stdin Demo.AppDir/usr/share/demo/data <<<data
	cat >Demo.AppDir/AppRun <<-'END'
		#!/bin/sh
		HERE="$(dirname "$(readlink -f "$0")")"
		[ "$HERE" -ef "$APPDIR" ] && exec "$HERE/usr/bin/demo" "$@"
	END
	chmod +x Demo.AppDir/AppRun
	holdall pack Demo.AppDir
	demo=(in_empty_root --as-nobody ./Demo.holdall)
	expect "$("${demo[@]}" read /usr/share/demo/data) $("${demo[@]}" load libz.so.1)" 'data own'
}

@test "a jar runs with Java and its class path" {
	needs_namespaces
	mkdir -p 'my lib' classes
	echo 'public class Part { static int get() { return 42; } }' >Part.java
	echo 'public class Main { public static void main(String[] a) { System.out.println(Part.get() + a[0] + a[1]); } }' >Main.java
	javac -d classes Part.java Main.java
	jar -cf 'my lib/part.jar' -C classes Part.class
	echo "Class-Path: $(printf './%.0s' {1..40})my%20lib/part.jar absent.jar" >manifest
	jar -cfme App.JAR manifest Main -C classes Main.class
	run -0 holdall pack App.JAR --arg ' fixed' --level fast --minimal
	expect_in "$output" 'absent.jar is on the class path'
	expect "$(in_empty_root --as-nobody ./App.holdall ' given')" '42 fixed given'

	refuses 1 'no Main-Class' holdall pack 'my lib/part.jar'
	head -c 100 App.JAR >cut.jar
	refuses 1 'not a ZIP archive' holdall pack cut.jar
}

@test "a symlink to a jar has the class path of its target" {
	mkdir real
	printf '%s\n' 'Main-Class: Main' 'Class-Path: dep.jar OTHER.JAR' >manifest
	jar -cfm real/app.jar manifest
	touch real/{dep.jar,OTHER.JAR}
	ln -s real/app.jar link.jar
	compile jdk/bin/java probe.c
	JAVA_HOME=$PWD/jdk run -0 holdall pack link.jar -o bundle --minimal
	[[ $output != *'class path'* ]]
	expect "$(files_of bundle | sed -n "s|^$PWD/real/||p" | xargs)" 'OTHER.JAR app.jar dep.jar'
}

@test "a traced driver, and what only it needs, stay out also where they lie in the prefix" {
	needs_ptrace
	library tool/lib/libcompiler.so compiler c
	library tool/lib/libvulkan_mock.so draw d -DNEXT=compiler tool/lib/libcompiler.so "-Wl,-rpath,\$ORIGIN"
	library tool/lib/libown.so own o
	mkdir tool/bin
	cc -xc - -o tool/bin/app \
		"-DDRIVER=\"$PWD/tool/lib/libvulkan_mock.so\"" <<<$'#include <dlfcn.h>\nint main(int count, char **words) { return !dlopen(DRIVER, RTLD_NOW); }'
	holdall pack tool/bin/app --trace -o bundle
	expect "$(packed_names "^$PWD/")" 'app libown.so'
}

@test "an earlier bundle or lock among a program's own files is not packed" {
	finder tool/bin/tool packed
	mkdir tool/share
	echo data >tool/share/data
	for program in ./tool tool/bin/tool; do
		for output in tool/{,share/,bin/}packed; do
			holdall pack "$program" --lock tool/share/lock -o "$output"
			cp "$output" first
			holdall pack "$program" --lock tool/share/lock -o "$output"
			cmp first "$output"
			rm "$output" tool/share/lock
		done
	done
}
