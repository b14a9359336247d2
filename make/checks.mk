# The demo, the tests and the linters

demo: ready
	@HOLDALL=$(BUILD)/holdall scripts/demo

# What a test program links: the tool without its main.
TESTED_SOURCES := $(filter-out bundler/main.c,$(TOOL_SOURCES))
TESTED_OBJECTS := $(TESTED_SOURCES:%=$(BUILD)/tool/%.o)
# A unit test or fuzz target names sources that the tool lacks, such as the redirect library's, in
# a line of this form:  /* Also links: runtime/redirect/name_services.c */
also_linked_by = $(shell sed -n 's|^/\* Also links: \(.*\) \*/$$|\1|p' $1)

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))
UNIT_SUPPORT := tests/support/unit.c $(wildcard tests/unit/support/*.c)

$(UNIT_TESTS): $(BUILD)/unit/%: $(BUILD)/tool/tests/unit/%.c.o $(UNIT_SUPPORT:%=$(BUILD)/tool/%.o) \
		$$(foreach source,$$(call also_linked_by,tests/unit/$$*.c),$(BUILD)/tool/$$(source).o) \
		$(TESTED_OBJECTS) $(TOOL_LINK_COMMAND)
	$(link_like_tool)

$(BUILD)/list-libraries: $(BUILD)/tool/tests/full/list_libraries.c.o $(TESTED_OBJECTS) $(TOOL_LINK_COMMAND)
	$(link_like_tool)

unit-tests: ready
	+@$(BUILD_NOW) $(UNIT_TESTS)

test-unit: unit-tests
	@tests/run $(UNIT_TESTS)

TESTS ?= tests/*.bats

test: unit-tests
	@HOLDALL=$(BUILD)/holdall SANITIZED=$(SANITIZE) tests/run $(TESTS) $(UNIT_TESTS)

test-sanitized: packages
	+@$(BUILD_NOW) SANITIZE=1 BUILD=$(BUILD)/sanitized MACHINES='x86_64 i386' test

test-full: unit-tests
	+@$(BUILD_NOW) $(BUILD)/list-libraries
	@scripts/install-tools $(DEPS) apptainer cyclonedx
	@PATH=$$(realpath $(DEPS))/bin:$$PATH HOLDALL=$(BUILD)/holdall tests/run tests/full/*.bats tests/*.bats $(UNIT_TESTS)

# Tests on Debian's kernels under qemu. KERNELS takes the options and files of tests/kernels/run.
test-kernels: ready
	+@$(BUILD_NOW) $(OTHER_MACHINE:%=$(BUILD)/holdall-%)
	@HOLDALL=$(BUILD)/holdall DEPS=$(DEPS) tests/kernels/run $(KERNELS)

# A kit made on one distribution can be carried to a GPU host of another, which then builds nothing.
GPU_KIT ?= $(BUILD)/gpu-kit

gpu-kit: ready
	@HOLDALL=$(BUILD)/holdall tests/gpu/make-kit $(GPU_KIT)

test-gpu:
	@test -d $(GPU_KIT) || $(BUILD_NOW) gpu-kit
	@tests/gpu/run $(GPU_KIT) '$(GPU_FILTER)'

sweep: ready
	@HOLDALL=$(BUILD)/holdall tests/full/sweep

# Real jobs in an empty root. JOBS takes the options and names of tests/jobs/run.
jobs: ready
	@HOLDALL=$(BUILD)/holdall JOBS_OUTPUT=$(BUILD)/jobs tests/jobs/run $(JOBS)

lint format: packages
	+@$(BUILD_NOW) $(BUILD)/mirrors.h
	@scripts/install-tools $(DEPS) ruff
	@PATH=$$(realpath $(DEPS))/bin:$$PATH BUILD=$(BUILD) scripts/lint $(if $(filter format,$@),--fix)

.PHONY: demo unit-tests test test-unit test-full test-sanitized test-kernels gpu-kit test-gpu sweep jobs
.PHONY: lint format
