# Checks

demo: all
	@scripts/install-packages demo
	@HOLDALL=$(BUILD)/holdall scripts/demo

test: all
	@scripts/install-packages test
	@HOLDALL=$(BUILD)/holdall tests/run tests/*.bats

$(BUILD)/list-libraries: $(BUILD)/glibc/tests/full/list_libraries.c.o $(filter-out %/main.c.o,$(TOOL_OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LIBRARIES)

test-full: all $(BUILD)/list-libraries
	@scripts/install-packages test full
	@scripts/install-tools $(DEPS) apptainer cyclonedx
	@PATH=$$(realpath $(DEPS))/bin:$$PATH HOLDALL=$(BUILD)/holdall tests/run tests/*.bats tests/full/*.bats

# A kit made on one distribution can be carried to a GPU host of another, which then builds nothing.
GPU_KIT ?= $(BUILD)/gpu-kit

gpu-kit: all
	@scripts/install-packages test full
	@HOLDALL=$(BUILD)/holdall tests/gpu/make-kit $(GPU_KIT)

test-gpu:
	@test -d $(GPU_KIT) || $(MAKE) --no-print-directory gpu-kit
	@tests/gpu/run $(GPU_KIT)

sweep: all
	@scripts/install-packages test
	@HOLDALL=$(BUILD)/holdall tests/full/sweep

test-sanitized:
	@$(MAKE) --no-print-directory SANITIZE=1 BUILD=$(BUILD)/sanitized MACHINES='x86_64 i386' all
	@scripts/install-packages test
	@HOLDALL=$(BUILD)/sanitized/holdall SANITIZED=1 tests/run tests/*.bats

# Each parser under libFuzzer, ASan and UBSan. FUZZ_LIMIT=-max_total_time=600 is a thorough run.
FUZZ_LIMIT ?= -runs=5000
FUZZERS := $(patsubst tests/fuzz/%.c,$(BUILD)/fuzz/%,$(wildcard tests/fuzz/*.c))
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
FUZZED_SOURCES := $(wildcard common/*/*.c $(patsubst %,bundler/%/*.c,base elf source))

$(BUILD)/fuzz/objects/%.o: % | fuzz-packages
	@mkdir -p $(@D)
	clang $(LANGUAGE) $(FUZZ_FLAGS) -MMD -MP -c -o $@ $<

$(FUZZERS): $(BUILD)/fuzz/%: $(BUILD)/fuzz/objects/tests/fuzz/%.c.o $(FUZZED_SOURCES:%=$(BUILD)/fuzz/objects/%.o)
	clang $(FUZZ_FLAGS) -o $@ $^ $(LIBRARIES)

fuzz-packages: | build-packages
	@scripts/install-packages fuzz

fuzz: all $(FUZZERS)
	@HOLDALL=$(BUILD)/holdall tests/fuzz/run $(BUILD)/fuzz $(FUZZ_LIMIT) $(FUZZ_TARGETS)

bench: all
	@scripts/install-packages bench
	@scripts/install-tools $(DEPS) staticx exodus apptainer
	@PATH=$$(realpath $(DEPS))/bin:$$PATH /usr/bin/python3 -B tests/bench/run.py $(BUILD)/holdall $(BUILD)/bench $(BENCH_ONLY)

lint format: | build-packages
	@scripts/install-packages lint
	@scripts/install-tools $(DEPS) ruff
	@PATH=$$(realpath $(DEPS))/bin:$$PATH scripts/lint $(if $(filter format,$@),--fix)

.PHONY: demo test test-full test-sanitized gpu-kit test-gpu sweep bench lint format fuzz-packages fuzz
