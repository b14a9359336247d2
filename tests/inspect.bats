# The text that inspect prints for scripts, and that its size costs no memory.

load support/common
load support/gpu

@test "the JSON and the SBOM of each released bundle keep their content" {
	for fixture in "$REPOSITORY"/tests/formats/*.holdall; do
		local released=${fixture%.holdall}
		holdall inspect "$fixture" --json >json
		holdall inspect "$fixture" --sbom >sbom
		# Later versions may add keys.
		jq --slurpfile old "$released.json" 'with_entries(select(.key | in($old[0])))' json >known
		diff "$released.json" known
		diff "$released.sbom.json" sbom
	done
}

@test "every part of the JSON and the SBOM is laid out alike, whatever its names hold" {
	mkdir data
	touch data/$'quote" back\\slash new\nline \xff é'
	ln -s absent data/link
	cuda_program app
	holdall pack ./app --entry jq=jq --arg '' --add data --env 'A="' --sandbox --allow net -o bundle
	for form in json sbom; do
		holdall inspect bundle --$form >printed
		jq . printed >reformatted
		diff reformatted printed
	done
}

@test "pack and inspect give the same unpacked size for identical files" {
	mkdir data
	head -c 3000000 /dev/zero | tee data/one >data/two
	pack_probe --add data --json >report
	expect "$(jq -e .unpacked_size report)" "$(holdall inspect bundle --json | jq .unpacked_size)"
}

@test "40,000 files are described in 24 MB of memory" {
	[ -z "${SANITIZED:-}" ] || skip "ASan cannot start under a memory limit"
	mkdir data
	(cd data && seq -f 'file-%g' 40000 | xargs touch)
	pack_probe --add data
	for form in json sbom; do
		prlimit --data=24000000 "$HOLDALL" inspect bundle --$form >printed
		expect "$(grep -c '/data/file-' printed)" 40000
	done
}
