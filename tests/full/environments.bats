# Real environments from conda-forge and PyPI, each doing its work in an empty root.

load ../support/common

# conda_environment FOLDER PACKAGE...
conda_environment() {
	needs_namespaces
	command -v micromamba >/dev/null || skip "it takes micromamba"
	micromamba create -q -y -p "$PWD/$1" --override-channels -c conda-forge "${@:2}"
}

# in_empty_home BUNDLE ARG...
in_empty_home() {
	in_empty_root --as-nobody --setenv HOME /tmp -- "$@"
}

@test "SciPy and GDAL" {
	conda_environment geo python=3.12 scipy gdal
	holdall pack geo/bin/python -o python
	expect "$(in_empty_home python -W ignore -c '
from osgeo import osr
import scipy.linalg
system = osr.SpatialReference()
system.ImportFromEPSG(32633)
print(round(scipy.linalg.det([[2, 1], [1, 4]])), system.GetName())')" '7 WGS 84 / UTM zone 33N'
	holdall pack geo
	expect_not_in "$(files_of geo.holdall)" /usr/bin/perl
	expect "$(in_empty_home geo.holdall --holdall-entry gdaltransform -s_srs EPSG:4326 -t_srs EPSG:32633 <<<'15 50')" \
		"$(geo/bin/gdaltransform -s_srs EPSG:4326 -t_srs EPSG:32633 <<<'15 50')"
}

@test "R" {
	conda_environment stats r-base
	holdall pack stats
	expect "$(in_empty_home stats.holdall --no-echo -e 'cat(round(coef(lm(mpg ~ wt, mtcars))))')" '37 -5'
}

@test "Julia" {
	conda_environment numerics julia
	holdall pack numerics
	expect "$(in_empty_home numerics.holdall -e 'using LinearAlgebra; print(det([2 1; 1 4]))')" 7.0
}

@test "llama.cpp reads a prompt of 64 tokens, which takes MKL's kernels" {
	conda_environment chat 'llama.cpp=*=cpu*'
	/usr/bin/python3 -m venv tools
	tools/bin/pip -q install gguf
	tools/bin/python "$FIXTURES/random_model.py" model.gguf
	holdall pack chat
	run -0 in_empty_root --ro-bind model.gguf /model.gguf -- chat.holdall --holdall-entry llama-bench -m /model.gguf -p 64 -n 4 -r 1
	expect_in "$output" pp64
	expect_in "$output" tg4
}

@test "two conda environments with the same packages give the same bundle" {
	for checkout in one the-second; do
		conda_environment "$checkout/env" python=3.12 numpy requests
		printf '[bundle]\nprogram = ./env\n' >"$checkout/recipe.ini"
		holdall pack --recipe "$checkout/recipe.ini" -o "$checkout.holdall"
	done
	cmp one.holdall the-second.holdall
	expect "$(in_empty_home one.holdall -c 'import numpy, requests; print(numpy.arange(4).sum())')" 6
}

@test "two environments of pip's, and two of uv's with an editable install, give the same bundle" {
	needs_namespaces
	for checkout in one the-second; do
		mkdir -p "$checkout/src/mine"
		echo 'import numpy; print(numpy.arange(4).sum())' >"$checkout/src/mine/__init__.py"
		printf '[project]\nname = "mine"\nversion = "1"\ndependencies = ["numpy"]\n' >"$checkout/pyproject.toml"
		/usr/bin/python3 -m venv "$checkout/by-pip"
		"$checkout/by-pip/bin/pip" -q install uv -e "./$checkout"
		"$checkout/by-pip/bin/uv" -q venv --python /usr/bin/python3 "$checkout/by-uv"
		"$checkout/by-pip/bin/uv" -q pip install --python "$checkout/by-uv" -e "./$checkout"
		for maker in pip uv; do
			printf '[bundle]\nprogram = ./by-%s\n' $maker >"$checkout/recipe.ini"
			holdall pack --recipe "$checkout/recipe.ini" -o "$checkout-$maker"
		done
	done
	for maker in pip uv; do
		expect "$(in_empty_home one-$maker -c 'import mine')" 6
		cmp one-$maker the-second-$maker
	done
}

@test "the recipe with PyTorch and a model" {
	needs_namespaces
	command -v micromamba >/dev/null || skip "it takes micromamba"
	check_recipe model
}
