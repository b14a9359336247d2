# See docs/building.md for the targets and variables.

BUILD ?= build
DEPS ?= .deps
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:
.SUFFIXES:

all: $(BUILD)/holdall $(BUILD)/holdall-make-root

# The parts of the runtime that both the stub and the tool link.
RUNTIME_FOLDERS := $(filter-out stub shim ldconfig redirect probe,$(notdir $(wildcard runtime/*)))
SHARED_SOURCES := $(sort $(wildcard common/*/*.c $(RUNTIME_FOLDERS:%=runtime/%/*.c))) \
	$(if $(SANITIZE),tests/support/sanitizer_options.c)

# Each file uses what those before it define.
include $(patsubst %,make/%.mk,commands compilers tool sources stub filter shim redirect probe \
	install dist packages checks fuzz bench)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -path $(BUILD)/earlier -prune -o -name '*.[cS].d' -print 2>/dev/null)
