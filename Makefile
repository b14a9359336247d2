# See docs/building.md for the targets and variables.

BUILD ?= build
DEPS ?= .deps
PREFIX ?= /usr/local
# What holdall can pack. Without aarch64 the build needs no cross compiler.
MACHINES ?= x86_64 i386 aarch64
MUSL_CC ?= musl-gcc
ARM_CC ?= aarch64-linux-gnu-gcc
CFLAGS ?= -O2 -g

LIBARCHIVE_SOURCE ?= $(DEPS)/sources/libarchive
ZSTD_SOURCE ?= $(DEPS)/sources/libzstd
LIBMD_SOURCE ?= $(DEPS)/sources/libmd
MUSL_SOURCE ?= $(DEPS)/sources/musl

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wvla -Wstrict-prototypes \
	-Wmissing-prototypes -Wundef -Wwrite-strings -Wno-unused-parameter $(if $(STRICT),-Werror)
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -I.
COMMON := $(LANGUAGE) $(WARNINGS) '-ffile-prefix-map=$(CURDIR)=.'
LIBRARIES := -lelf -larchive -lzstd -lnettle -ljansson -linih -pthread

SHARED_SOURCES := $(sort $(wildcard $(patsubst %,runtime/%/*.c,base format tree cache host gpu sandbox start)))
STUB_SOURCES := $(SHARED_SOURCES) $(sort $(wildcard runtime/stub/*.[cS]))
SHIM_SOURCES := $(sort $(wildcard runtime/shim/*.[cS]))
REDIRECT_SOURCES := $(sort $(wildcard runtime/redirect/*.c))
TOOL_SOURCES := $(SHARED_SOURCES) $(BUILD)/filter-x86_64.c runtime/redirect/shebang.c runtime/probe/ask.c \
	$(sort $(wildcard bundler/*.c bundler/*/*.[cS]))
TOOL_OBJECTS := $(TOOL_SOURCES:%=$(BUILD)/glibc/%.o)
WIDE_MACHINES := $(filter-out i386,$(MACHINES))
EMBEDDED := $(MACHINES:%=$(BUILD)/shim-%) $(MACHINES:%=$(BUILD)/redirect-%.so) \
	$(WIDE_MACHINES:%=$(BUILD)/stub-%) $(WIDE_MACHINES:%=$(BUILD)/probe-%) bundler/rules/rules.ini

CC_x86_64 := $(CC) -m64 -idirafter /usr/include/x86_64-linux-gnu
# The kernel's x86 headers serve both word sizes.
CC_i386 := $(CC) -m32 -idirafter /usr/include/x86_64-linux-gnu
CC_aarch64 := $(ARM_CC) -mno-outline-atomics -mbranch-protection=none
MUSL_CC_x86_64 := $(MUSL_CC)
MUSL_CC_aarch64 := $(ARM_CC) -mno-outline-atomics -specs=$(DEPS)/musl-for-aarch64/lib/musl-gcc.specs

# SANITIZE=1 builds the tool and, against glibc, the stub with ASan and UBSan.
ifdef SANITIZE
CFLAGS += -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
LDFLAGS += -static-libasan -static-libubsan
endif

.PHONY: all install dist demo test test-full test-sanitized gpu-kit test-gpu sweep bench lint format clean build-packages fuzz-packages fuzz
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:

all: $(BUILD)/holdall $(BUILD)/holdall-make-root

$(BUILD)/holdall-make-root: scripts/holdall-make-root
	install -D $< $@

build-packages:
	@scripts/install-packages build $(if $(filter aarch64,$(MACHINES)),arm)

# The tool

$(BUILD)/holdall: $(TOOL_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LIBRARIES)

$(BUILD)/glibc/%.o: % | build-packages
	@mkdir -p $(@D)
	$(CC) $(COMMON) -MMD -MP $(CPPFLAGS) $(CFLAGS) -Wa,-I$(BUILD) -c -o $@ $<

$(BUILD)/glibc/bundler/embedded/files.S.o: $(EMBEDDED)
$(BUILD)/glibc/bundler/embedded/files.S.o: private CPPFLAGS += $(MACHINES:%=-DWITH_%)

# The stub

$(patsubst %,$(BUILD)/%/runtime/stub/notices.S.o,glibc musl-x86_64 musl-aarch64): LICENSE NOTICES

define STUB_RULES
$(BUILD)/stub-$1: $(patsubst %,$(BUILD)/musl-$1/%.o,$(STUB_SOURCES) $(BUILD)/filter-$1.c) $(DEPS)/$1/libstub.a
	$(MUSL_CC_$1) -static -no-pie -s -Wl,--gc-sections,-z,noseparate-code,-z,noexecstack -o $$@ $$^

$(BUILD)/musl-$1/%.o: % $(DEPS)/$1/libstub.a
	@mkdir -p $$(@D)
	$(MUSL_CC_$1) $(COMMON) -MMD -MP -DHOLDALL_STUB -isystem $(DEPS)/$1/include -O2 -fno-pie \
		-ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables -c -o $$@ $$<
endef

ifdef SANITIZE
$(BUILD)/stub-x86_64: $(patsubst %,$(BUILD)/glibc/%.o,$(STUB_SOURCES) $(BUILD)/filter-x86_64.c)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LIBRARIES)
else
$(eval $(call STUB_RULES,x86_64))
endif
$(eval $(call STUB_RULES,aarch64))

$(DEPS)/%/libstub.a: scripts/build-stub-libraries | $(LIBARCHIVE_SOURCE) $(ZSTD_SOURCE) $(LIBMD_SOURCE)
	CC='$(CC_$*)' MUSL_CC='$(MUSL_CC_$*)' MAKEFLAGS= scripts/build-stub-libraries $(@D) \
		$(LIBARCHIVE_SOURCE) $(ZSTD_SOURCE) $(LIBMD_SOURCE)

# Distributions have no musl for a cross compiler.
$(DEPS)/aarch64/libstub.a: $(DEPS)/musl-for-aarch64/lib/musl-gcc.specs
$(DEPS)/musl-for-aarch64/lib/musl-gcc.specs: scripts/build-musl | $(MUSL_SOURCE) build-packages
	CC='$(CC_aarch64)' MAKEFLAGS= scripts/build-musl $(DEPS)/musl-for-aarch64 $(MUSL_SOURCE)

$(addprefix $(DEPS)/sources/,libarchive libzstd libmd musl) &: | build-packages
	scripts/fetch-sources $(DEPS)/sources libarchive libzstd libmd musl

# The sandbox's system call filter

$(BUILD)/compile-filter: runtime/sandbox/compile/filter.c runtime/sandbox/call_classes.h | build-packages
	@mkdir -p $(@D)
	$(CC) $(COMMON) -o $@ $< -lseccomp

$(BUILD)/filter-%.c: $(BUILD)/compile-filter
	$< $* >$@

# The shim

FREESTANDING := -Os -ffreestanding -fPIC -fvisibility=hidden -fno-stack-protector -U_FORTIFY_SOURCE \
	-fno-tree-loop-distribute-patterns -fcf-protection=none -mgeneral-regs-only -nostdlib -shared -s \
	-Wl,-z,noseparate-code,-z,norelro,-z,defs,-z,noexecstack

$(BUILD)/shim-%: $(SHIM_SOURCES) $(wildcard runtime/shim/*.h) runtime/host/key.h \
		$(wildcard runtime/format/*.h) | build-packages
	@mkdir -p $(@D)
	$(CC_$*) $(COMMON) $(FREESTANDING) -Wl,-Bsymbolic,-e,_start -o $@ $(SHIM_SOURCES)
	@! readelf -r $@ | grep R_ || { echo 'nothing relocates the shim' >&2; false; }

# The redirect library. It links an empty file with the libc's name, to bind no symbol version.

$(BUILD)/redirect-%.so: $(REDIRECT_SOURCES) $(wildcard runtime/redirect/*.h runtime/format/*.h) | build-packages
	@mkdir -p $(@D)
	$(CC_$*) -shared -nostdlib -Wl,-soname,libc.so.6 -o $@.libc -xc /dev/null
	$(CC_$*) $(COMMON) -O2 -fPIC -fvisibility=hidden -fno-stack-protector -U_FORTIFY_SOURCE \
		-nostdlib -shared -s -o $@ $(REDIRECT_SOURCES) \
		-Wl,--hash-style=both,-z,noseparate-code,-z,norelro,-z,noexecstack,--no-as-needed $@.libc
	@# Under qemu with 64 KiB pages, data that shares a page with the file's end cannot be touched.
	$(if $(filter aarch64,$*),truncate -s %65536 $@)

# The CUDA probe binds no symbol version either: its stand-in for libc defines what it imports.

$(BUILD)/probe-%: $(wildcard runtime/probe/*) | build-packages
	@mkdir -p $@.parts
	$(CC_$*) $(COMMON) -Os -fPIE -fno-stack-protector -U_FORTIFY_SOURCE -r -o $@.parts/probe.o \
		$(filter %.c,$^)
	for name in libc.so.6 libdl.so.2 libpthread.so.0; do \
		nm -uj $@.parts/probe.o | sed '/^_GLOBAL/d; s/.*/void &(void) {}/' | $(CC_$*) -w -fno-builtin \
			-shared -nostdlib -Wl,-soname,$$name -o $@.parts/$$name -xc -; done
	$(CC_$*) -pie -nostdlib -s -o $@ $@.parts/probe.o \
		-Wl,--hash-style=both,-z,noseparate-code,-z,noexecstack,--no-as-needed $@.parts/lib*

# Installing

MANUALS := $(patsubst docs/man/%.scd,$(BUILD)/man/%,$(wildcard docs/man/*.scd))
SHARE = $(DESTDIR)$(PREFIX)/share
# The last commit's time, so that any checkout of it gives the same packages.
export SOURCE_DATE_EPOCH ?= $(shell git log -1 --format=%ct 2>/dev/null || echo 0)

$(BUILD)/man/%: docs/man/%.scd | build-packages
	@mkdir -p $(@D)
	scdoc <$< >$@

install: all $(MANUALS)
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(BUILD)/holdall $(BUILD)/holdall-make-root
	install -Dm644 -t '$(SHARE)/man/man1' $(MANUALS)
	install -Dm644 -t '$(SHARE)/doc/holdall' README.md LICENSE NOTICES
	install -Dm644 -t '$(SHARE)/doc/holdall/docs' docs/*.md docs/*.svg
	install -Dm644 completions/holdall.bash '$(SHARE)/bash-completion/completions/holdall'
	install -Dm644 completions/holdall.zsh '$(SHARE)/zsh/$(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)/_holdall'
	install -Dm644 completions/holdall.fish '$(SHARE)/fish/vendor_completions.d/holdall.fish'

dist: all $(MANUALS)
	rm -rf $(BUILD)/staged
	$(MAKE) --no-print-directory install PREFIX=/usr DESTDIR=$(BUILD)/staged
	scripts/make-packages $(BUILD)/staged $(BUILD)/dist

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
	@scripts/install-tools $(DEPS) staticx exodus apptainer
	@PATH=$$(realpath $(DEPS))/bin:$$PATH /usr/bin/python3 -B tests/bench/run.py $(BUILD)/holdall $(BUILD)/bench $(BENCH_ONLY)

lint format: | build-packages
	@scripts/install-packages lint
	@scripts/install-tools $(DEPS) ruff
	@PATH=$$(realpath $(DEPS))/bin:$$PATH scripts/lint $(if $(filter format,$@),--fix)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/glibc $(BUILD)/musl* $(BUILD)/fuzz -name '*.d' 2>/dev/null)
