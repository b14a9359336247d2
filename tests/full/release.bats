# What a release hands out, met by other people's tools and systems.

load ../support/common
load ../support/arm

@test "the SBOM passes CycloneDX's own schema" {
	command -v cyclonedx >/dev/null || skip "it takes CycloneDX's Python library"
	holdall pack ffmpeg -o bundle
	holdall inspect bundle --sbom >sbom.json
	validate() {
		cyclonedx -c 'import sys
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
sys.exit(JsonStrictValidator(SchemaVersion.V1_5).validate_str(sys.stdin.read()))'
	}
	validate <sbom.json
	run -1 validate < <(jq '.components[0].type = "none"' sbom.json)
}

@test "Apptainer runs an exported image" {
	command -v apptainer >/dev/null || skip "it takes Apptainer"
	holdall pack jq -o bundle
	holdall export bundle -o image.tar
	export APPTAINER_CACHEDIR=$PWD/apptainer
	expect "$(apptainer --silent run --userns oci-archive:image.tar -n 1+2)" 3
	[ ! -e cache ]
}

@test "two builds from a git URL give the same bytes, and the single file works under an older glibc" {
	needs_namespaces
	for folder in one 'another place'; do
		git clone -q "file://$REPOSITORY" "$folder"
		MAKEFLAGS='' make -s -C "$folder" -j"$(nproc)" dist >log 2>&1 || { tail log && false; }
	done
	diff -r one/build/dist 'another place/build/dist'
	"$REPOSITORY/scripts/holdall-make-root" bullseye amd64 old jq
	mkdir -p old/{proc,tmp,work}
	on_old=(bwrap --bind old / --proc /proc --tmpfs /tmp --bind "$PWD" /work --chdir /work --clearenv)
	"${on_old[@]}" one/build/dist/holdall pack /usr/bin/jq -o bundle
	expect_in "$(files_of bundle)" libc-2.31.so
	expect "$(./bundle -n 6*7)" 42
}

@test "Python from Debian's arm64 packages, with small and large pages" {
	needs_arm
	"$REPOSITORY/scripts/holdall-make-root" bookworm arm64 root python3
	holdall pack python3 --from root -o bundle
	rm -r root
	for page in 4096 65536; do
		expect "$(on_arm $page ./bundle -c 'import os, sqlite3, subprocess, sys
print(os.uname().machine, os.sysconf("SC_PAGESIZE"), subprocess.call([sys.executable, "-c", "exit(3)"]))')" "aarch64 $page 3"
	done
}

@test "the single file for AArch64 fetches and packs a program there, on a host with no apt" {
	needs_arm
	MAKEFLAGS='' make -s -C "$REPOSITORY" dist >log 2>&1 || { tail log && false; }
	cp "$REPOSITORY/build/dist/holdall-aarch64" .
	on_arm 4096 env PATH=/nowhere ./holdall-aarch64 pack bc --from debian:bookworm --mirror "$("$REPOSITORY/scripts/debian-mirror")" -o bundle
	expect "$(holdall inspect bundle --json | jq -r .arch)" aarch64
	expect "$(echo '6 * 7' | on_arm 4096 ./bundle)" 42
}
