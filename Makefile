# See docs/building.md for the targets and variables.

BUILD ?= build
DEPS ?= .deps
MUSL_CC ?= musl-gcc
CFLAGS ?= -O2 -g

LIBARCHIVE_SOURCE ?= $(DEPS)/sources/libarchive
ZSTD_SOURCE ?= $(DEPS)/sources/libzstd
LIBMD_SOURCE ?= $(DEPS)/sources/libmd

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wvla -Wstrict-prototypes \
	-Wmissing-prototypes -Wundef -Wwrite-strings -Wno-unused-parameter $(if $(STRICT),-Werror)
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -I.
COMMON := $(LANGUAGE) $(WARNINGS) '-ffile-prefix-map=$(CURDIR)=.'
LIBRARIES := -lelf -larchive -lzstd -lnettle -ljansson -linih -pthread
MACHINES := x86_64 i386

SHARED_SOURCES := $(sort $(wildcard $(patsubst %,runtime/%/*.c,base format tree cache host gpu sandbox start))) \
	$(BUILD)/filter-x86_64.c
STUB_SOURCES := $(SHARED_SOURCES) $(sort $(wildcard runtime/stub/*.[cS]))
SHIM_SOURCES := $(sort $(wildcard runtime/shim/*.[cS]))
REDIRECT_SOURCES := $(sort $(wildcard runtime/redirect/*.c))
TOOL_SOURCES := $(SHARED_SOURCES) runtime/redirect/shebang.c runtime/probe/ask.c \
	$(sort $(wildcard bundler/*.c bundler/*/*.[cS]))
TOOL_OBJECTS := $(TOOL_SOURCES:%=$(BUILD)/glibc/%.o)
EMBEDDED := $(BUILD)/stub $(MACHINES:%=$(BUILD)/shim-%) $(MACHINES:%=$(BUILD)/redirect-%.so) \
	$(BUILD)/probe-x86_64 bundler/rules/rules.ini

# SANITIZE=1 builds the tool and, against glibc, the stub with ASan and UBSan.
ifdef SANITIZE
CFLAGS += -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
LDFLAGS += -static-libasan -static-libubsan
endif

.PHONY: all demo test test-full test-sanitized gpu-kit test-gpu sweep bench lint format clean build-packages fuzz-packages fuzz
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:

all: $(BUILD)/holdall $(BUILD)/holdall-make-root

$(BUILD)/holdall-make-root: scripts/holdall-make-root
	install -D $< $@

build-packages:
	@scripts/install-packages build

# The tool

$(BUILD)/holdall: $(TOOL_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LIBRARIES)

$(BUILD)/glibc/%.o: % | build-packages
	@mkdir -p $(@D)
	$(CC) $(COMMON) -MMD -MP $(CPPFLAGS) $(CFLAGS) -Wa,-I$(BUILD) -c -o $@ $<

$(BUILD)/glibc/bundler/embedded/files.S.o: $(EMBEDDED)

# The stub

$(BUILD)/glibc/runtime/stub/notices.S.o $(BUILD)/musl/runtime/stub/notices.S.o: LICENSE NOTICES

ifdef SANITIZE
$(BUILD)/stub: $(STUB_SOURCES:%=$(BUILD)/glibc/%.o)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LIBRARIES)
else
$(BUILD)/stub: $(STUB_SOURCES:%=$(BUILD)/musl/%.o) $(DEPS)/musl/libstub.a
	$(MUSL_CC) -static -no-pie -s -Wl,--gc-sections,-z,noseparate-code,-z,noexecstack -o $@ $^
endif

$(BUILD)/musl/%.o: % $(DEPS)/musl/libstub.a
	@mkdir -p $(@D)
	$(MUSL_CC) $(COMMON) -MMD -MP -DHOLDALL_STUB -isystem $(DEPS)/musl/include -O2 -fno-pie \
		-ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables -c -o $@ $<

$(DEPS)/musl/libstub.a: scripts/build-stub-libraries | $(LIBARCHIVE_SOURCE) $(ZSTD_SOURCE) $(LIBMD_SOURCE)
	CC='$(CC)' MUSL_CC='$(MUSL_CC)' MAKEFLAGS= scripts/build-stub-libraries $(@D) \
		$(LIBARCHIVE_SOURCE) $(ZSTD_SOURCE) $(LIBMD_SOURCE)

$(addprefix $(DEPS)/sources/,libarchive libzstd libmd) &: | build-packages
	scripts/fetch-sources $(DEPS)/sources libarchive libzstd libmd

# The sandbox's system call filter

$(BUILD)/compile-filter: runtime/sandbox/compile/filter.c runtime/sandbox/call_classes.h | build-packages
	@mkdir -p $(@D)
	$(CC) $(COMMON) -o $@ $< -lseccomp

$(BUILD)/filter-%.c: $(BUILD)/compile-filter
	$< $* >$@

# The shim. The kernel's x86 headers serve both machines.

FREESTANDING := -Os -ffreestanding -fPIC -fvisibility=hidden -fno-stack-protector -U_FORTIFY_SOURCE \
	-fno-tree-loop-distribute-patterns -fcf-protection=none -mgeneral-regs-only -nostdlib -shared -s \
	-idirafter /usr/include/x86_64-linux-gnu -Wl,-z,noseparate-code,-z,norelro,-z,defs,-z,noexecstack
FLAGS_x86_64 := -m64
FLAGS_i386 := -m32

$(BUILD)/shim-%: $(SHIM_SOURCES) $(wildcard runtime/shim/*.h) runtime/host/key.h \
		$(wildcard runtime/format/*.h) | build-packages
	@mkdir -p $(@D)
	$(CC) $(COMMON) $(FLAGS_$*) $(FREESTANDING) -Wl,-Bsymbolic,-e,_start -o $@ $(SHIM_SOURCES)
	@! readelf -r $@ | grep R_ || { echo 'nothing relocates the shim' >&2; false; }

# The redirect library. It links an empty file with the libc's name, to bind no symbol version.

$(BUILD)/redirect-%.so: $(REDIRECT_SOURCES) $(wildcard runtime/redirect/*.h runtime/format/*.h) | build-packages
	@mkdir -p $(@D)
	$(CC) $(FLAGS_$*) -shared -nostdlib -Wl,-soname,libc.so.6 -o $@.libc -xc /dev/null
	$(CC) $(COMMON) $(FLAGS_$*) -O2 -fPIC -fvisibility=hidden -fno-stack-protector -U_FORTIFY_SOURCE \
		-idirafter /usr/include/x86_64-linux-gnu -nostdlib -shared -s -o $@ $(REDIRECT_SOURCES) \
		-Wl,--hash-style=both,-z,noseparate-code,-z,norelro,-z,noexecstack,--no-as-needed $@.libc

# The CUDA probe binds no symbol version either: its stand-in for libc defines what it imports.

$(BUILD)/probe-%: $(wildcard runtime/probe/*) | build-packages
	@mkdir -p $@.parts
	$(CC) $(COMMON) $(FLAGS_$*) -Os -fPIE -fno-stack-protector -U_FORTIFY_SOURCE -r -o $@.parts/probe.o \
		$(filter %.c,$^)
	for name in libc.so.6 libdl.so.2 libpthread.so.0; do \
		nm -uj $@.parts/probe.o | sed '/^_GLOBAL/d; s/.*/void &(void) {}/' | $(CC) $(FLAGS_$*) -w -fno-builtin \
			-shared -nostdlib -Wl,-soname,$$name -o $@.parts/$$name -xc -; done
	$(CC) $(FLAGS_$*) -pie -nostdlib -s -o $@ $@.parts/probe.o \
		-Wl,--hash-style=both,-z,noseparate-code,-z,noexecstack,--no-as-needed $@.parts/lib*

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
	@HOLDALL=$(BUILD)/holdall tests/run tests/*.bats tests/full/*.bats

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
	@$(MAKE) --no-print-directory SANITIZE=1 BUILD=$(BUILD)/sanitized all
	@scripts/install-packages test
	@HOLDALL=$(BUILD)/sanitized/holdall SANITIZED=1 tests/run tests/*.bats

# Each parser under libFuzzer, ASan and UBSan. FUZZ_LIMIT=-max_total_time=600 is a thorough run.
FUZZ_LIMIT ?= -runs=20000
FUZZERS := $(patsubst tests/fuzz/%.c,$(BUILD)/fuzz/%,$(wildcard tests/fuzz/*.c))
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
FUZZED_SOURCES := $(wildcard $(patsubst %,runtime/%/*.c,base format host) $(patsubst %,bundler/%/*.c,base elf source))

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
	@HOLDALL=$(BUILD)/holdall tests/bench/run

lint format: | build-packages
	@scripts/install-packages lint
	@scripts/lint $(if $(filter format,$@),--fix)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/glibc $(BUILD)/musl* $(BUILD)/fuzz -name '*.d' 2>/dev/null)
