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
SEVEN_ZIP_SOURCE ?= $(DEPS)/sources/7zip
MUSL_SOURCE ?= $(DEPS)/sources/musl

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wvla -Wstrict-prototypes \
	-Wmissing-prototypes -Wundef -Wwrite-strings -Wno-unused-parameter $(if $(STRICT),-Werror)
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -I.
COMMON := $(LANGUAGE) $(WARNINGS) '-ffile-prefix-map=$(CURDIR)=.'
# Only the tool uses GLib.
GLIB_HEADERS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags glib-2.0))
# A shared libarchive loads libxml2, ICU and libstdc++, which adds a third to a sandbox's start.
LIBARCHIVE ?= -Wl,--gc-sections -l:libarchive.a -llzma -lbz2
LIBRARIES := -lglib-2.0 $(LIBARCHIVE) -lz -lzstd -lnettle -ljansson -linih -pthread

# The parts of the runtime that both the stub and the tool link.
RUNTIME_FOLDERS := $(filter-out stub shim ldconfig redirect probe,$(notdir $(wildcard runtime/*)))
SHARED_SOURCES := $(sort $(wildcard common/*/*.c $(RUNTIME_FOLDERS:%=runtime/%/*.c))) \
	$(if $(SANITIZE),tests/support/sanitizer_options.c)
STUB_SOURCES := $(SHARED_SOURCES) $(sort $(wildcard runtime/stub/*.[cS]))
TOOL_SOURCES := $(SHARED_SOURCES) $(BUILD)/filter-x86_64.c runtime/probe/ask.c \
	$(sort $(wildcard bundler/*.c bundler/*/*.[cS] bundler/*/*/*.c))
TOOL_OBJECTS := $(TOOL_SOURCES:%=$(BUILD)/glibc/%.o)
WIDE_MACHINES := $(filter-out i386,$(MACHINES))
RULE_FILES := $(sort $(wildcard bundler/rules/built-in/*.ini))
EMBEDDED := $(MACHINES:%=$(BUILD)/shim-%) $(MACHINES:%=$(BUILD)/ldconfig-%) \
	$(MACHINES:%=$(BUILD)/redirect-%.so) \
	$(WIDE_MACHINES:%=$(BUILD)/stub-%) $(WIDE_MACHINES:%=$(BUILD)/probe-%) $(RULE_FILES)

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
# ASan cannot be linked statically. So that the stub starts in an empty root all the same, it takes
# its loader and libraries from paths where no packed program looks; see tests/support/common.bash.
$(BUILD)/stub-x86_64: private LDFLAGS += -Wl,-rpath,/.stub-libraries,--disable-new-dtags \
	-Wl,--dynamic-linker,/usr/bin/ld.so
endif

.PHONY: all clean build-packages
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

$(BUILD)/glibc/bundler/%: private CPPFLAGS += $(GLIB_HEADERS)

$(BUILD)/mirrors.h: scripts/list-mirrors | build-packages
	@mkdir -p $(@D)
	$< >$@

$(BUILD)/glibc/bundler/apt/mirrors.c.o: $(BUILD)/mirrors.h
$(BUILD)/glibc/bundler/apt/mirrors.c.o: private CPPFLAGS += -iquote $(BUILD)

# The folder's own time tells that a file of rules was removed.
$(BUILD)/glibc/bundler/embedded/files.S.o: $(EMBEDDED) bundler/rules/built-in
$(BUILD)/glibc/bundler/embedded/files.S.o: private CPPFLAGS += $(MACHINES:%=-DWITH_%) \
	'-DRULE_FILES=$(RULE_FILES:%="%")'

include $(patsubst %,make/%.mk,stub filter shim redirect probe install checks jobs kernels)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/glibc $(BUILD)/musl* $(BUILD)/fuzz -name '*.d' 2>/dev/null)
