# Checks

demo: all
	@scripts/install-packages demo
	@HOLDALL=$(BUILD)/holdall scripts/demo

# What a test program links: the tool without its main.
TESTED_SOURCES := $(filter-out bundler/main.c,$(TOOL_SOURCES))
TESTED_OBJECTS := $(TESTED_SOURCES:%=$(BUILD)/glibc/%.o)
# A unit test or fuzz target names sources that the tool lacks, such as the redirect library's, in
# a line of this form:  /* Also links: runtime/redirect/name_services.c */
also_linked_by = $(shell sed -n 's|^/\* Also links: \(.*\) \*/$$|\1|p' $1)

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))
UNIT_SUPPORT := tests/support/unit.c $(wildcard tests/unit/support/*.c)

.SECONDEXPANSION:
$(UNIT_TESTS): $(BUILD)/unit/%: $(BUILD)/glibc/tests/unit/%.c.o $(UNIT_SUPPORT:%=$(BUILD)/glibc/%.o) \
		$$(foreach source,$$(call also_linked_by,tests/unit/$$*.c),$(BUILD)/glibc/$$(source).o) \
		$(TESTED_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LIBRARIES)

test-unit: $(UNIT_TESTS)
	@scripts/install-packages unit
	@tests/run $(UNIT_TESTS)

TESTS ?= tests/*.bats

test: all $(UNIT_TESTS)
	@scripts/install-packages test
	@HOLDALL=$(BUILD)/holdall SANITIZED=$(SANITIZE) tests/run $(TESTS) $(UNIT_TESTS)

test-sanitized:
	@$(MAKE) --no-print-directory SANITIZE=1 BUILD=$(BUILD)/sanitized MACHINES='x86_64 i386' test

$(BUILD)/list-libraries: $(BUILD)/glibc/tests/full/list_libraries.c.o $(TESTED_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LIBRARIES)

test-full: all $(UNIT_TESTS) $(BUILD)/list-libraries
	@scripts/install-packages test full
	@scripts/install-tools $(DEPS) apptainer cyclonedx
	@PATH=$$(realpath $(DEPS))/bin:$$PATH HOLDALL=$(BUILD)/holdall tests/run tests/full/*.bats tests/*.bats $(UNIT_TESTS)

# A kit made on one distribution can be carried to a GPU host of another, which then builds nothing.
GPU_KIT ?= $(BUILD)/gpu-kit

gpu-kit: all
	@scripts/install-packages test full
	@HOLDALL=$(BUILD)/holdall tests/gpu/make-kit $(GPU_KIT)

test-gpu:
	@test -d $(GPU_KIT) || $(MAKE) --no-print-directory gpu-kit
	@tests/gpu/run $(GPU_KIT) '$(GPU_FILTER)'

sweep: all
	@scripts/install-packages test
	@HOLDALL=$(BUILD)/holdall tests/full/sweep

# Each parser under libFuzzer, ASan and UBSan. FUZZ_LIMIT=-max_total_time=600 is a thorough run.
FUZZ_LIMIT ?= -runs=5000
ALL_FUZZ_TARGETS := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_TARGETS ?= $(ALL_FUZZ_TARGETS)
FUZZ_FLAGS := -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

$(BUILD)/fuzz/objects/%.c.o: %.c | fuzz-packages $(BUILD)/mirrors.h
	@mkdir -p $(@D)
	clang $(LANGUAGE) $(GLIB_HEADERS) -iquote $(BUILD) $(FUZZ_FLAGS) -MMD -MP -c -o $@ $<

# An archive, so that each fuzzer holds only what it calls.
$(BUILD)/fuzz/tool.a: $(patsubst %,$(BUILD)/fuzz/objects/%.o,$(filter %.c,$(TESTED_SOURCES))) \
		$(filter %.S.o,$(TESTED_OBJECTS))
	rm -f $@
	$(AR) qcs $@ $^

$(ALL_FUZZ_TARGETS:%=$(BUILD)/fuzz/%): $(BUILD)/fuzz/%: $(BUILD)/fuzz/objects/tests/fuzz/%.c.o \
		$$(foreach source,$$(call also_linked_by,tests/fuzz/$$*.c),$(BUILD)/fuzz/objects/$$(source).o) \
		$(BUILD)/fuzz/tool.a
	clang $(FUZZ_FLAGS) -o $@ $^ $(LIBRARIES)

fuzz-packages: | build-packages
	@scripts/install-packages fuzz

$(ALL_FUZZ_TARGETS:%=fuzz-%): fuzz-%: $(BUILD)/fuzz/% all
	@HOLDALL=$(BUILD)/holdall tests/fuzz/run $< $(FUZZ_LIMIT)

fuzz: $(FUZZ_TARGETS:%=fuzz-%)

# The release that the PyTorch part is measured against.
BENCH_EARLIER ?= $(BUILD)/earlier/build/holdall
$(BUILD)/earlier/build/holdall:
	mkdir -p $(BUILD)/earlier
	git archive 72096e7 | tar -x -C $(BUILD)/earlier
	MAKEFLAGS= make -C $(BUILD)/earlier MACHINES='x86_64 i386'

bench: all $(if $(filter PyTorch,$(or $(BENCH_ONLY),PyTorch)),$(BENCH_EARLIER))
	@scripts/install-packages bench
	@scripts/install-tools $(DEPS) staticx exodus apptainer
	@PATH=$$(realpath $(DEPS))/bin:$$PATH BENCH_EARLIER=$(abspath $(BENCH_EARLIER)) \
		/usr/bin/python3 -B tests/bench/run.py $(BUILD)/holdall $(BUILD)/bench $(BENCH_ONLY)

lint format: $(BUILD)/mirrors.h
	@scripts/install-packages lint
	@scripts/install-tools $(DEPS) ruff
	@PATH=$$(realpath $(DEPS))/bin:$$PATH BUILD=$(BUILD) scripts/lint $(if $(filter format,$@),--fix)

.PHONY: demo test test-unit test-full test-sanitized gpu-kit test-gpu sweep bench lint format
.PHONY: fuzz-packages fuzz $(ALL_FUZZ_TARGETS:%=fuzz-%)
