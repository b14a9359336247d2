# Tests on Debian's kernels under qemu. KERNELS takes the options and files of tests/kernels/run.

test-kernels: all
	@scripts/install-packages test kernels
	@HOLDALL=$(BUILD)/holdall DEPS=$(DEPS) tests/kernels/run $(KERNELS)

.PHONY: test-kernels
