# Small environments, made without a package manager.

# make_venv FOLDER [OPTION...]: sets SITE.
make_venv() {
	/usr/bin/python3 -m venv --without-pip "${@:2}" "$1"
	SITE=$(echo "$1"/lib/python3*/site-packages)
}

# install_wheel NAME VERSION MODULE CODE [REQUIREMENT...]: a package in $SITE, as pip would leave it.
install_wheel() {
	local info=${1//-/_}-$2.dist-info requirement
	mkdir -p "$SITE/$3" "$SITE/$info"
	echo "$4" >"$SITE/$3/__init__.py"
	printf 'Name: %s\nVersion: %s\nLicense-Expression: MIT\n' "$1" "$2" >"$SITE/$info/METADATA"
	for requirement in "${@:5}"; do
		echo "Requires-Dist: $requirement" >>"$SITE/$info/METADATA"
	done
	printf '%s,,\r\n' "$3/__init__.py" "$info"/{METADATA,RECORD} >"$SITE/$info/RECORD"
}

# python_script PATH INTERPRETER LINE...
python_script() {
	printf '%s\n' "#!$2" "${@:3}" >"$1"
	chmod +x "$1"
}

# conda_package TOP NAME 'DEPENDENCY...' FILE...: records files that lie under TOP already.
conda_package() {
	mkdir -p "$1/conda-meta"
	jq -n --arg name "$2" --arg depends "$3" --args \
		'{$name, version: "1", depends: ($depends | split(" ")), files: $ARGS.positional}' "${@:4}" >"$1/conda-meta/$2.json"
}

# make_conda TOP: an environment whose one command, show, is printenv.
make_conda() {
	mkdir -p "$1"/{bin,etc/conda/activate.d}
	cp /usr/bin/printenv "$1/bin/show"
	conda_package "$1" show '' bin/show
}
