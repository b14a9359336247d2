# The sources of the stub's libraries: the pinned ones of sources.txt, unless trees are given.

PINNED := $(DEPS)/pinned
MUSL_SOURCE ?= $(PINNED)/musl
LIBARCHIVE_SOURCE ?= $(PINNED)/libarchive
ZSTD_SOURCE ?= $(PINNED)/zstd
XXHASH_SOURCE ?= $(PINNED)/xxhash
SEVEN_ZIP_SOURCE ?= $(PINNED)/7zip
LIBRARY_SOURCES := $(LIBARCHIVE_SOURCE) $(ZSTD_SOURCE) $(XXHASH_SOURCE) $(SEVEN_ZIP_SOURCE)
PINNED_SOURCES := $(filter $(PINNED)/%,$(MUSL_SOURCE) $(LIBRARY_SOURCES))
SOURCES_TO_UNPACK := $(filter-out $(wildcard $(PINNED_SOURCES)),$(PINNED_SOURCES))

# $(call check_tree,VARIABLE,FILE): a given tree must have this file.
check_tree = $(if $(or $(filter $(PINNED)/%,$($1)),$(wildcard $($1)/$2)),,$(error \
	$1 is '$($1)', which has no $2; give the top of that library's source tree, with no space in its path))
$(call check_tree,MUSL_SOURCE,tools/musl-gcc.specs.sh)
$(call check_tree,LIBARCHIVE_SOURCE,configure)
$(call check_tree,ZSTD_SOURCE,lib/zstd.h)
$(call check_tree,XXHASH_SOURCE,xxhash.h)
$(call check_tree,SEVEN_ZIP_SOURCE,C/Sha256.c)

$(PINNED_SOURCES): $(PINNED)/%: make/sources.txt
	$(call say,FETCH,$*)
	scripts/fetch-source $* $(DEPS)/downloads $@

sources: $(PINNED_SOURCES)

.PHONY: sources
