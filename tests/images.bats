# pack --from IMAGE: which image is taken, how it starts, and layers that are hard to read.

load support/common
load support/packages

# says PATH TEXT: a static program.
says() {
	mkdir -p "${1%/*}"
	musl-gcc -static -o "$1" -xc - <<<"#include <stdio.h>
		int main(void) { return puts(\"$2\") < 0; }"
}

# blob TYPE FILE: stores it in the layout ./image, and prints its descriptor.
blob() {
	local hash
	hash=$(sha256sum <"$2" | cut -c-64)
	install -Dm644 "$2" "image/blobs/sha256/$hash"
	jq -n "{mediaType: \"application/vnd.oci.image.$1\", digest: \"sha256:$hash\", size: $(stat -c %s "$2")}"
}

# manifest CONFIG LAYER...: stores an image of these folders or tar files, and prints its descriptor.
manifest() {
	local layer
	for layer in "${@:2}"; do
		[ ! -d "$layer" ] || tar -C "$layer" --sort=name -cf "$layer.tar" .
		blob layer.v1.tar "${layer%.tar}.tar"
	done >layers.json
	jq -s --argjson config "$1" '{architecture: "amd64", os: "linux", config: $config, rootfs: {type: "layers", diff_ids: map(.digest)}}' \
		layers.json >config.json
	jq -s --argjson config "$(blob config.v1+json config.json)" '{schemaVersion: 2, config: $config, layers: .}' layers.json >manifest.json
	blob manifest.v1+json manifest.json
}

# index DESCRIPTOR...
index() {
	echo '{"imageLayoutVersion": "1.0.0"}' >image/oci-layout
	jq -s '{schemaVersion: 2, manifests: .}' <<<"$*" >image/index.json
}

# variant NAME JQ-FILTER: an image whose command prints NAME.
variant() {
	says "$1/usr/bin/hi" "$1"
	manifest '{"Cmd": ["hi"]}' "$1" | jq "$2"
}

make_shell_root() {
	make_root
	install -D /bin/dash root/bin/sh
	cp /usr/bin/cat root/usr/bin
}

@test "the entry point, its variables and its PATH are kept, and arguments replace the command" {
	needs_namespaces
	make_shell_root
	install -D /dev/stdin root/entry.sh <<<$'#!/bin/sh\necho "$MODE $1"\nshift\nexec "$@"'
	says root/opt/app/bin/serve own
	says root/usr/bin/serve system
	index "$(manifest '{"Entrypoint": ["/entry.sh", "${ROOT}"], "Cmd": ["serve"], "Env": ["PATH=/opt/app/bin:/usr/bin", "MODE=a", "MODE=${b}"]}' root)"
	skopeo --insecure-policy copy -q oci:image docker-archive:docker.tar:app:1
	for source in image docker.tar; do
		expect_silent holdall pack --from $source
		expect "$(in_empty_root entry.sh.holdall)" $'${b} ${ROOT}\nown'
	done
	expect "$(./entry.sh.holdall echo other)" $'${b} ${ROOT}\nother'
	expect "$(holdall inspect entry.sh.holdall --json | jq -c '.entries[0].default_arguments')" '["serve"]'
	printf '[bundle]\nfrom = image\nenv = MODE=mine\n' >recipe.ini
	holdall pack --recipe recipe.ini -o bundle
	expect "$(./bundle true)" 'mine ${ROOT}'

	holdall pack serve --from image -o bundle
	expect "$(./bundle)" own
	expect "$(holdall inspect bundle --json | jq -c .environment)" '[]'
}

@test "what the command and the variables name is packed, and what cannot be kept is warned of" {
	needs_namespaces
	make_shell_root
	put /srv/app/greeting hello
	put /etc/app.conf settings
	library root/opt/lib/libgreet.so.1 greet library
	caller root/srv/app/tool greet root/opt/lib/libgreet.so.1
	index "$(manifest '{"Cmd": ["/bin/sh", "-c", "cat greeting $SETTINGS && ./tool"], "WorkingDir": "/srv/app", "User": "app",
		"Volumes": {"/data": {}}, "Env": ["SETTINGS=/etc/app.conf", "LD_LIBRARY_PATH=/opt/lib", "HOME=/root"]}' root)"
	run -0 holdall pack --from image -o bundle
	for setting in 'working directory (/srv/app)' 'user (app)' 'volume (/data)' 'HOME (/root)'; do
		expect_in "$output" "$setting is not kept"
	done
	expect "$(in_empty_root bundle | xargs)" 'hello settings library'
	needs_ptrace
	holdall test bundle
}

@test "an image without a command, and a source that is no image, need a PROGRAM" {
	says base/usr/bin/hi hello
	index "$(manifest '{}' base)"
	refuses 1 'no entry point and no command' holdall pack --from image
	refuses 2 PROGRAM holdall pack --from base
	refuses 1 '--from absent: ' holdall pack --from absent
	refuses 1 'choose an image' holdall pack hi --from base --tag 1
}

@test "of several tags, --tag chooses, and otherwise the one that is taken is named" {
	tag='.annotations["org.opencontainers.image.ref.name"]'
	index "$(variant old "$tag = \"example.org/app:1\"")" "$(variant new "$tag = \"example.org/app:11\"")"
	expect "$(warning_codes --from image) $(./bundle)" 'several-images old'
	for name in 11 app:11 example.org/app:11; do
		expect_silent holdall pack --from image --tag $name -o bundle
		expect "$(./bundle)" new
	done
	refuses 1 'choose among example.org/app:1 (linux/amd64), example.org/app:11' holdall pack --from image --tag 2

	mkdir docker
	cp old.tar new.tar docker
	echo '[{"RepoTags": ["app:1"], "Layers": ["old.tar"]}, {"RepoTags": ["app:2", "app:latest"], "Layers": ["new.tar"]}]' >docker/manifest.json
	holdall pack hi --from docker --tag latest -o bundle
	expect "$(./bundle)" new
}

@test "of several platforms, the one for every x86-64 processor is taken, or that of --platform" {
	platform='.platform = {os: "linux", architecture: "amd64"}'
	index "$(variant attestation '.platform = {os: "unknown", architecture: "unknown"}')" \
		"$(variant windows "$platform + {os: \"windows\"}")" "$(variant v3 "$platform + {variant: \"v3\"}")" \
		"$(variant arm "$platform + {architecture: \"arm64\", variant: \"v8\"}")" "$(variant plain "$platform")"
	index "$(blob index.v1+json image/index.json)"
	for choice in :plain linux/amd64:plain linux/amd64/v3:v3 arm64:arm; do
		name=${choice%:*}
		expect_silent holdall pack --from image ${name:+--platform "$name"} -o bundle
		expect "$(./bundle)" "${choice#*:}"
	done
	refuses 1 'no image for linux/arm;' holdall pack --from image --platform linux/arm
}

@test "a layout may hold unknown things, and a layer absolute names" {
	says base/usr/bin/hi hello
	ln base/usr/bin/{hi,twin}
	tar -C base -P --transform 's|^|/|' -cf absolute.tar usr
	index "$(manifest '{}' absolute.tar)"
	install -D /dev/null image/aaa-ingest/1/data
	tar -C image --sort=name -cf image.tar .
	for source in image image.tar; do
		holdall pack twin --from $source -o bundle
		expect "$(./bundle)" hello
	done
}

@test "a layer's folder replaces a file or a link, and the link's target keeps its files" {
	says base/usr/bin/hi hello
	says base/tool old
	ln -s usr/bin base/bin
	ln -s usr base/other
	says top/tool/new new
	mkdir -p top/bin top/other/bin
	touch top/{tool,bin}/.wh..wh..opq top/other/bin/.wh.hi
	index "$(manifest '{}' base top)"
	holdall pack /usr/bin/hi --entry new=/tool/new --from image -o bundle
	expect "$(./bundle) $(./bundle --holdall-entry new)" 'hello new'
	refuses 1 '/bin/hi: No such file' holdall pack /bin/hi --from image
}
