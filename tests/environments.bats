# conda's and Python's environments: what is packed, and how it starts.

load support/common
load support/packages
load support/environments

# packed_variables: what ./bundle sets, with the environment ./env as TOP.
packed_variables() {
	holdall inspect --json bundle | jq -r '.environment[]' | sed "s|\${ROOT}$PWD/env|TOP|g" | grep -v '^PATH=\|^CONDA_PREFIX=' | xargs
}

@test "a virtual environment is one file, with each command as an entry" {
	needs_namespaces
	make_venv .venv
	install_wheel answers 1 answers 'answer = 42'
	python_script .venv/bin/tool "$PWD/.venv/bin/python" 'import answers; print(answers.answer)'
	python_script .venv/bin/by-env '/usr/bin/env python' 'import answers; print(answers.answer + 1)'
	echo private | tee .venv/pip.conf >.venv/notes
	holdall pack .venv
	mv .venv gone
	ln -s venv.holdall tool
	ln -s venv.holdall by-env
	expect "$(./tool) $(./by-env)" '42 43'
	expect "$(in_empty_root ./venv.holdall -c 'import subprocess; subprocess.run(["tool"])')" 42
	expect_not_in "$(packed_names "^$PWD/" venv.holdall)" notes
	expect_not_in "$(packed_names "^$PWD/" venv.holdall)" pip.conf
}

@test "a virtual environment with a copy of Python gets the standard library" {
	needs_namespaces
	make_venv venv --copies
	install_wheel answers 1 answers 'answer = 42'
	holdall pack venv/bin/python -o bundle
	expect "$(in_empty_root ./bundle -c 'import answers, json; print(json.dumps(answers.answer))')" 42
}

@test "an interpreter brings all of its conda environment, but for the cache and other environments" {
	make_conda env
	cp /usr/bin/cat env/bin/julia
	mkdir -p env/{share/other,share/man,nvvm,pkgs,envs/second/conda-meta,results}
	touch env/{share/other/table,share/man/page,nvvm/device,pkgs/download,envs/second/file,results/mine}
	conda_package env julia '' bin/julia
	conda_package env other '' share/other/table nvvm/device share/man/page
	expect "$(warning_codes env/bin/julia)" ""
	expect "$(packed_names "^$PWD/")" 'device julia show table'
}

@test "a key in an environment stays out, unless a package has it" {
	make_venv venv
	install_wheel tls 1 tls ''
	printf -- '-----BEGIN PRIVATE KEY-----\n' | tee "$SITE/tls/sample.pem" >"$SITE/mine.pem"
	echo tls/sample.pem,, >>"$SITE/tls-1.dist-info/RECORD"
	expect "$(warning_codes venv)" left-out-private
	expect "$(packed_names "^$PWD/.*pem")" sample.pem
}

@test "a file that only its owner may read stays out of an environment, unless all are so" {
	make_venv venv
	install -m 600 /dev/null "$SITE/token.json"
	expect "$(warning_codes venv)" left-out-private
	expect "$(packed_names "^$PWD/.*token.json")" ''
	chmod -R go= venv/*
	expect "$(warning_codes venv)" ''
	expect "$(packed_names "^$PWD/.*(token.json|pyvenv.cfg)")" 'pyvenv.cfg token.json'
}

@test "a script for another interpreter is no entry, and brings no Perl" {
	needs_namespaces
	make_conda env
	python_script env/bin/rehash '/usr/bin/env perl' 'print 1'
	python_script env/bin/old /usr/bin/python3 'print(1)'
	expect "$(warning_codes env)" other-interpreter
	expect "$(packed_names '/bin/')" 'old rehash show'
	holdall pack env --entry rehash=env/bin/rehash -o bundle
	expect "$(in_empty_root ./bundle --holdall-entry rehash)" 1
}

@test "the main command is the namesake, or the interpreter, or what was asked for" {
	main_of() {
		holdall pack "$1" -o bundle && holdall inspect --json bundle | jq -r .name
	}
	make_conda env
	cp env/bin/show env/bin/env
	conda_package env coreutils '' bin/env
	conda_package env show coreutils bin/show
	expect "$(main_of env)" show
	cp env/bin/show env/bin/R
	expect "$(main_of env)" R
	mv env show
	expect "$(main_of ./show)" show
	mkdir -p empty/conda-meta
	refuses 1 'the environment has no command in bin' holdall pack empty
}

@test "activation scripts are followed, and never run" {
	needs_namespaces
	make_conda env
	mkdir -p env/share/proj env/etc/conda/env_vars.d
	cat >env/etc/conda/activate.d/a.sh <<-'END'
		touch "$CONDA_PREFIX/ran" # export NO=1
		if [ -n "${DATA:-}" ]; then
			export _CONDA_SET_DATA=$DATA
		fi
		if [ -d "${CONDA_PREFIX}/Library" ]; then export DATA=windows
		elif test -d $CONDA_PREFIX/share/proj && [[ $OSTYPE != 'darwin'* ]]; then
			export "DATA=${CONDA_PREFIX}/share/proj" GONE=1
		else
			export DATA=none
		fi
		[ ! -f "$CONDA_PREFIX/missing" ] || export NO=1
		[ -z "$GONE" ] || unset GONE
		mode='a;b'
		export MODE=$mode LIST="$CONDA_PREFIX/x:$LIST" NAME=${CONDA_PREFIX##*/} MINE=theirs
		return
		export NO=1
	END
	echo '{"FROM_PACKAGE": "1"}' >env/etc/conda/env_vars.d/a.json
	echo '{"env_vars": {"FROM_USER": "2"}}' >env/conda-meta/state
	expect "$(warning_codes env --env MINE=mine)" ""
	[ ! -e env/ran ]
	# shellcheck disable=SC2016
	expect "$(packed_variables)" 'MINE=mine DATA=TOP/share/proj FROM_PACKAGE=1 FROM_USER=2 LIST=TOP/x:${LIST} MODE=a;b NAME=env'
	expect "$(./bundle DATA)" "$(tree_of ./bundle)$PWD/env/share/proj"
	expect "$(in_empty_root ./bundle PATH | cut -d: -f2-)" /usr/local/bin:/usr/bin:/bin
}

@test "a variable that only a run could tell, or a secret one, is left out and named" {
	make_conda env
	cat >env/etc/conda/activate.d/a.sh <<-'END'
		export CORES=$(nproc) HF_TOKEN=hunter2 INDEX=https://me:hunter2@mirror.invalid KEPT=1
		for name in a b; do export LOOPED=$name; done
		set_up() { eval "export $1=1"; }
		if command -v nvcc; then export GUESSED=1; fi
	END
	holdall pack env -o bundle 2>warnings
	expect "$(packed_variables)" KEPT=1
	expect "$(grep -o 'variable [A-Z_]*' warnings | cut -d' ' -f2 | sort | xargs)" 'CORES GUESSED HF_TOKEN INDEX LOOPED'
	expect_in "$(cat warnings)" 'a.sh sets environment variables that cannot be determined without running it'
	holdall extract bundle tree
	expect "$(grep -rl hunter2 tree || true)" ""
}

@test "editable installs come with their data, and without the rest of the project" {
	needs_namespaces
	make_venv venv
	mkdir -p flat/{by_path,.git} hooked/{src,other}
	echo 'print(open(__file__.replace("__init__.py", "data")).read(), end="")' | tee flat/by_path/__init__.py >hooked/src/__init__.py
	echo one >flat/by_path/data
	echo two >hooked/src/data
	touch flat/{.env,results.csv,.git/hook.py} hooked/other/__init__.py
	echo "$PWD/flat" >"$SITE/flat.pth"
	echo 'import __editable___hooked_finder' >"$SITE/__editable__.hooked.pth"
	cat >"$SITE/__editable___hooked_finder.py" <<-END
		import importlib.util, sys
		MAPPING = {'hooked': '$PWD/hooked/src'}
		class Finder:
		    def find_spec(name, *rest):
		        if name in MAPPING:
		            return importlib.util.spec_from_file_location(name, MAPPING[name] + '/__init__.py')
		sys.meta_path.append(Finder)
	END
	expect "$(warning_codes venv/bin/python)" ""
	expect "$(in_empty_root ./bundle -c 'import by_path, hooked' | xargs)" 'one two'
	expect "$(packed_names "^$PWD/(flat|hooked)/")" '__init__.py __init__.py data data'
}

@test "an application ignores the caller's PYTHONHOME and PYTHONPATH" {
	make_venv venv
	install_wheel mine 1 mine 'origin = "packed"'
	mkdir callers
	echo 'origin = "foreign"' >callers/mine.py
	local code='import mine; print(mine.origin)'
	python_script venv/bin/tool "$PWD/venv/bin/python" "$code"
	holdall pack venv -o python
	ln -s python tool
	expect "$(PYTHONHOME=/nowhere PYTHONPATH=callers ./tool)" packed
	expect "$(PYTHONHOME=/nowhere PYTHONPATH=callers ./python -c "$code")" foreign
	expect "$(PYTHONPATH=callers warning_codes venv/bin/tool)" python-path
	expect_in "$(holdall inspect bundle)" "Python does not get the caller's PYTHONPATH"
	# shellcheck disable=SC2016
	holdall pack venv/bin/tool --env 'PYTHONPATH=${PYTHONPATH}' -o bundle
	expect "$(PYTHONPATH=callers ./bundle)" foreign
}

@test "a Node script brings its modules, theirs, and its project's packages" {
	mkdir -p bin project/{src/lib,node_modules/left}
	cp /usr/bin/cat bin/node
	python_script project/src/main.js "$PWD/bin/node" "const a = require('./lib/a'); require('left')"
	echo "import b from '../b.mjs'; require('./table.json')" >project/src/lib/a.js
	touch project/{package.json,src/b.mjs,src/lib/table.json,src/unused.js,node_modules/left/index.js}
	holdall pack project/src/main.js -o bundle
	expect "$(packed_names "^$PWD/project")" 'a.js b.mjs index.js main.js package.json table.json'
}

@test "private files in node_modules stay out, and a package's code and test keys do not" {
	mkdir -p bin node_modules/{tls,.cache}
	cp /usr/bin/cat bin/node
	python_script main.js "$PWD/bin/node" "require('tls')"
	printf -- '-----BEGIN PRIVATE KEY-----\n' |
		tee node_modules/tls/{index.js,sample.pem,mine.pem} node_modules/{single.js,.cache/made.pem} >/dev/null
	touch node_modules/tls/{package.json,.env}
	chmod -R a+rX main.js node_modules
	chmod 600 node_modules/tls/mine.pem
	expect "$(warning_codes ./main.js)" left-out-private
	expect "$(packed_names /node_modules/)" 'index.js package.json sample.pem single.js'
	chmod 700 main.js
	expect_in "$(holdall pack ./main.js -o bundle 2>&1)" "--add $PWD/node_modules/tls/mine.pem"
	holdall pack ./main.js --add node_modules/tls/mine.pem -o bundle
	expect_in "$(packed_names /node_modules/)" mine.pem
}

@test "a PyPy script brings its modules, and a missing one is named" {
	mkdir bin tool
	cp /usr/bin/cat bin/pypy3
	python_script tool/main.py "$PWD/bin/pypy3" '"""' 'import prose' '"""' 'import sibling, absent'
	touch tool/{sibling,unused}.py
	run -0 holdall pack tool/main.py -o bundle
	expect_in "$output" 'not in the bundle: absent'
	expect "$(packed_names "^$PWD/tool/")" 'main.py sibling.py'
}

@test "a script outside an environment gets the wheels that it imports, and those that they need" {
	mkdir -p prefix/bin
	cp /usr/bin/cat prefix/bin/python3
	SITE=prefix/lib/python3.9/site-packages
	install_wheel Top 1 top '' 'Low_Level (>=2)' 'other; extra == "all"'
	install_wheel low.level 2 low ''
	install_wheel other 3 other ''
	python_script tool.py "$PWD/prefix/bin/python3" 'import top'
	expect_in "$(holdall pack prefix/bin/python3 -o bundle 2>&1)" 'left out optional packages: low-level'
	holdall pack ./tool.py -o bundle
	expect "$(holdall inspect --sbom bundle | jq -r '.components[].purl // empty' | grep pypi | sort | xargs)" \
		'pkg:pypi/low-level@2 pkg:pypi/top@1'
}

@test "a command that pip installed brings nothing from around its prefix" {
	local top
	for top in other venv; do
		make_venv $top
		install_wheel tool 1 tool ''
		python_script $top/bin/tool "$PWD/$top/bin/python" 'import tool'
		echo ../../../bin/tool,, >>"$SITE/tool-1.dist-info/RECORD"
	done
	touch notes
	expect "$(warning_codes venv/bin/tool)" ""
	expect "$(files_of bundle | grep "^$PWD/" | grep -v "^$PWD/venv/" || true)" ""
	rm venv/pyvenv.cfg
	expect "$(warning_codes venv/bin/tool)" ""
	expect "$(packed_names "^$PWD/")" 'METADATA RECORD __init__.py tool'
}

@test "pyenv's Python brings its packages" {
	mkdir -p versions/3.9.1/bin
	cp /usr/bin/cat versions/3.9.1/bin/python
	SITE=versions/3.9.1/lib/python3.9/site-packages
	install_wheel answers 1 answers ''
	holdall pack versions/3.9.1/bin/python -o bundle
	expect_in "$(files_of bundle)" site-packages/answers/__init__.py
}

@test "a model from Hugging Face's cache is found by its name, also if one snapshot is added" {
	needs_namespaces
	local model=hub/models--maker--tiny
	mkdir -p $model/{blobs,refs,snapshots/1}
	echo weights >$model/blobs/a
	printf 1 >$model/refs/main
	ln -s ../../blobs/a $model/snapshots/1/model.bin
	# shellcheck disable=SC2016
	local code='cd "$HF_HUB_CACHE"/models--maker--tiny; read name <refs/main; read text <snapshots/$name/model.bin; echo $text $HF_HUB_OFFLINE'
	for added in hub $model $model/snapshots/1; do
		expect "$(warning_codes sh --add "$added")" ""
		expect "$(in_empty_root ./bundle -c "$code")" 'weights 1'
	done
	touch token
	expect "$(warning_codes sh --add .)" added-secret
}

@test "test names a missing model by its folder, and its command packs it" {
	needs_ptrace
	local model=$PWD/home/hub/models--maker--tiny
	mkdir -p "$model"/{blobs,refs,snapshots/1}
	echo weights >"$model/blobs/a"
	echo 1 >"$model/refs/main"
	ln -s ../../blobs/a "$model/snapshots/1/model.bin"
	holdall pack sh --minimal -o bundle
	run -1 holdall test bundle -- -c "read name <$model/refs/main && read text <$model/snapshots/\$name/model.bin"
	expect_in "$output" 'this command gives a bundle that passes'
	expect "$(grep -o -- '--add [^ )]*' <<<"$output")" "--add $model"
}

@test "a traced module's first line brings no other interpreter" {
	needs_ptrace
	make_venv venv
	install_wheel old 1 old '#!/usr/bin/perl'
	chmod +x "$SITE/old/__init__.py"
	holdall pack venv/bin/python --trace -o bundle -- -c 'import old'
	expect_not_in "$(files_of bundle)" /usr/bin/perl
}

@test "--slim drops the packages that the run never used, and their import says so" {
	needs_namespaces
	needs_ptrace
	make_venv venv
	install_wheel used 1 used 'answer = 42'
	install_wheel big-one 2 big ''
	install_wheel kept 3 kept ''
	touch "$SITE/big/weights"
	echo big/weights,, >>"$SITE/big_one-2.dist-info/RECORD"
	local code='import used, importlib.metadata as m; print(used.answer, m.version("big-one"))'
	holdall pack venv/bin/python -o bundle --slim --package kept --trace -- -c "$code" 2>warnings
	expect_in "$(cat warnings)" 'never used: big-one; keep one with, for example, --package big-one'
	expect_not_in "$(files_of bundle)" weights
	expect "$(in_empty_root ./bundle -c "import kept; $code")" '42 2'
	run in_empty_root ./bundle -c 'import big.part'
	expect_in "$output" "ModuleNotFoundError: No module named 'big': holdall pack --slim left out the package big-one"
	refuses 1 '--slim needs a traced run' holdall pack venv --slim
}

@test "two checkouts with the same packages give the same bundle, whose bytecode is valid" {
	needs_namespaces
	local checkout day=1
	for checkout in one a/longer-second; do
		mkdir -p "$checkout/src"
		make_venv "$checkout/venv"
		install_wheel answers 1 answers 'def answer(): return 42'
		touch -d "2020-01-0$((day++))" "$SITE/answers/__init__.py"
		/usr/bin/python3 -m compileall -q "$PWD/$SITE"
		echo "$PWD/$checkout/src" >"$SITE/mine.pth"
		echo 'import answers; print(answers.answer())' >"$checkout/src/mine.py"
		python_script "$checkout/venv/bin/tool" "$PWD/$checkout/venv/bin/python" 'import mine'
		echo "../../../bin/tool,sha256=$day,$day" >>"$SITE/answers-1.dist-info/RECORD"
		printf '[bundle]\nprogram = ./venv\n' >"$checkout/recipe.ini"
		holdall pack --recipe "$checkout/recipe.ini" --lock inputs.lock -o "bundle$day"
	done
	cmp bundle2 bundle3
	expect "$(in_empty_root ./bundle2 -c 'import subprocess; subprocess.run(["tool"])')" 42
	expect_in "$(./bundle2 -v -c 'import answers' 2>&1 | grep 'answers/__pycache__')" ' matches '
}

@test "a moved environment's RECORD keeps the names that stand in quotes" {
	make_venv venv
	install_wheel odd 1 odd ''
	touch "$SITE"/{'a,b.txt','c"d.txt'}
	local record=odd-1.dist-info/RECORD
	printf '%s,sha256=x,0\n' '"a,b.txt"' '"c""d.txt"' '"gone,too"' >"$SITE/$record"
	holdall pack venv --map venv=/env --level fast -o bundle
	holdall extract bundle tree
	expect "$(cat tree/env/lib/python3*/site-packages/$record)" \
		"$(printf '%s\n' '"a,b.txt",sha256=x,0' '"c""d.txt",sha256=x,0' '"gone,too",,')"
}

@test "a conda environment that is moved has its new path in texts and in programs" {
	make_conda env
	mkdir -p env/share
	echo "prefix=$PWD/env/share $PWD/environs" >env/share/text
	printf 'a\0%s/env/lib:%s/env\0b' "$PWD" "$PWD" >env/share/binary
	conda_package env data '' share/text share/binary
	holdall pack env --map env=/opt/e -o bundle
	holdall extract bundle tree
	expect "$(cat tree/opt/e/share/text)" "prefix=/opt/e/share $PWD/environs"
	expect "$(tr -s '\0' ' ' <tree/opt/e/share/binary)" 'a /opt/e/lib:/opt/e b'
	expect "$(stat -c %s tree/opt/e/share/binary)" "$(stat -c %s env/share/binary)"
	expect "$(warning_codes env --map "env=$PWD/env-and-more")" not-relocated
}
