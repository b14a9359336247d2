# The targets that set a Debian or Ubuntu machine up. No other target installs anything.

# The groups of scripts/install-packages that each goal takes, besides those of the build.
GROUPS_demo := demo
GROUPS_test := test
GROUPS_test-unit := unit
GROUPS_test-sanitized := test
GROUPS_test-full := test full kernels
GROUPS_test-kernels := test kernels
GROUPS_gpu-kit := test full
GROUPS_sweep := test
GROUPS_jobs := jobs
GROUPS_bench := bench
GROUPS_lint := lint
GROUPS_format := lint
GROUPS_fuzz := fuzz
GROUPS := build $(foreach goal,$(or $(FOR),$(MAKECMDGOALS)),$(GROUPS_$(goal)))

packages:
	@scripts/install-packages $(GROUPS)

list-packages:
	@scripts/install-packages --list $(GROUPS)

# Compilers and libraries are looked for when make starts, so the build is a make of its own.
BUILD_NOW = $(MAKE) --no-print-directory
ready: packages
	+@$(BUILD_NOW) all

.PHONY: packages list-packages ready
