# The rules complete the common runtimes with no options. recipes.bats has Qt, GTK and JNI.

load support/common

@test "Python: extension modules, subprocesses and multiprocessing in an empty root" {
	needs_namespaces
	holdall pack /usr/bin/python3 -o bundle
	expect "$(in_empty_root --as-nobody bundle -c '
import ctypes, lzma, multiprocessing, sqlite3, ssl, subprocess, sys
print(subprocess.check_output([sys.executable, "-c", "print(6 * 7)"], text=True).strip(), end=" ")
for method in "fork", "spawn", "forkserver":
    with multiprocessing.get_context(method).Pool(2) as pool:
        print(sum(pool.map(abs, [-1, -2])), end=" ")
print(sqlite3.connect(":memory:").execute("select 1").fetchone())')" "42 3 3 3 (1,)"
}

@test "Python: bytecode caches stay valid, and the host's packages are never seen" {
	version=$(/usr/bin/python3 -c 'import sys; print("python%d.%d" % sys.version_info[:2])')
	mkdir -p "home/.local/lib/$version/site-packages"
	touch "home/.local/lib/$version/site-packages/mine.py"
	export HOME=$PWD/home
	/usr/bin/python3 -c 'import mine, numpy'
	holdall pack /usr/bin/python3 -o bundle
	run -0 ./bundle -v -c 'import json, argparse'
	expect_in "$output" 'argparse.cpython'
	expect_not_in "$output" 'bytecode is stale'
	expect_not_in "$output" '# created'
	for module in mine numpy; do
		run -1 ./bundle -c "import $module"
		expect_in "$output" "No module named '$module'"
		run -1 ./bundle -c "import subprocess, sys; subprocess.check_call([sys.executable, '-c', 'import $module'])"
		expect_in "$output" "No module named '$module'"
	done
}

@test "Python: a virtual environment with NumPy, and a script that names it" {
	needs_namespaces
	/usr/bin/python3 -m venv --without-pip venv
	cp -a /usr/lib/python3/dist-packages/numpy venv/lib/python3*/site-packages/
	printf '#!%s\nimport numpy, sys\nprint(round(numpy.linalg.det([[2, 1], [1, 4]])), sys.prefix.endswith("/venv"))\n' "$PWD/venv/bin/python" >script
	holdall pack venv/bin/python -o python
	holdall pack ./script -o bundle
	expect "$(in_empty_root python - <script)" "7 True"
	expect "$(in_empty_root bundle)" "7 True"
}

@test "Python: a project's own stale bytecode is never trusted" {
	mkdir project
	echo 'print("old")' >project/module.py
	touch -d 2001-01-01 project/module.py
	(cd project && /usr/bin/python3 -m compileall -q .)
	echo 'print("new")' >project/module.py
	printf '#!/usr/bin/python3\nimport module\n' >project/main
	holdall pack project/main --add project -o bundle
	expect "$(./bundle)" new
}

@test "Perl: core modules, compiled ones too, and a child of itself" {
	needs_namespaces
	holdall pack /usr/bin/perl -o bundle
	expect "$(in_empty_root bundle -MPOSIX -MList::Util=sum -MDigest::SHA -MEncode -e 'system $^X, "-e", "print " . floor(sum(40, 2.5))')" 42
}

@test "Java starts in an empty root, with its class archive" {
	needs_namespaces
	holdall pack /usr/bin/java -o bundle --level fast
	run -0 in_empty_root bundle -Xshare:on -version
	expect "$output" "$(env -i /usr/bin/java -Xshare:on -version 2>&1)"
}

@test "Java measures text on a host without fonts" {
	needs_namespaces
	cat >Width.java <<-'END'
		class Width {
			public static void main(String[] arguments) {
				var pen = new java.awt.image.BufferedImage(1, 1, 1).createGraphics();
				System.out.println(pen.getFontMetrics().stringWidth("hello"));
			}
		}
	END
	javac -d classes Width.java
	holdall pack --minimal /usr/bin/java -o bundle --level fast
	width=$(in_empty_root --ro-bind classes /classes -- bundle -Djava.awt.headless=true -cp /classes Width)
	[ "$width" -gt 20 ]
}
