# The tool, and the check of what the build depends on.

PKG_CONFIG ?= pkg-config
MODULES := glib-2.0 libarchive zlib libzstd nettle jansson
ask_pkg_config = $(shell $(PKG_CONFIG) $1 2>/dev/null)
# Warnings in other people's headers are not ours. xxHash is a header alone.
as_system_headers = $(patsubst -I%,-isystem %,$1)
LIBRARY_HEADERS := $(call as_system_headers,$(call ask_pkg_config,--cflags $(MODULES) libxxhash))

# A shared libarchive loads libxml2, ICU and libstdc++, which adds a third to a sandbox's start. So
# the static one is used where it can be linked. The code that needs libxml2 is never called.
AS_STATIC := sed 's/-larchive/-Wl,--gc-sections -l:libarchive.a/; s/-lxml2//'
STATIC_LIBARCHIVE := $(shell $(PKG_CONFIG) --static --libs libarchive 2>/dev/null | $(AS_STATIC))
LIBARCHIVE ?= $(if $(shell $(CC) $(LDFLAGS) -shared -o /dev/null -xc /dev/null $(STATIC_LIBARCHIVE) \
	2>/dev/null && echo links),$(STATIC_LIBARCHIVE),$(call ask_pkg_config,--libs libarchive))
LIBRARIES := -Wl,--as-needed $(LIBARCHIVE) $(call ask_pkg_config,--libs $(filter-out libarchive,$(MODULES))) -pthread

COMPILE_TOOL := $(CC) $(COMMON) $(LIBRARY_HEADERS) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS)
LINK_TOOL := $(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) $(SANITIZER_RUNTIMES)
LINK_TOOL_WITH_LIBRARIES := $(LINK_TOOL) $(LIBRARIES)
TOOL_LINK_COMMAND := $(call remembered,$(BUILD),LINK_TOOL_WITH_LIBRARIES)

define link_like_tool
$(call say,LINK)
$(LINK_TOOL) -o $@ $(filter %.o,$^) $(LIBRARIES)
endef

# $(call tool_sources,MACHINE)
tool_sources = $(SHARED_SOURCES) $(BUILD)/filter-$1.c runtime/probe/ask.c \
	$(sort $(wildcard bundler/*.c bundler/*/*.[cS] bundler/*/*/*.c))
TOOL_SOURCES := $(call tool_sources,$(TOOL_MACHINE))

RULE_FILES := $(sort $(wildcard bundler/rules/built-in/*.ini))
EMBEDDED := $(foreach machine,$(PACKED_MACHINES),$(addprefix $(BUILD)/,shim-$(machine) \
	ldconfig-$(machine) redirect-$(machine).so)) \
	$(WIDE_MACHINES:%=$(BUILD)/stub-%) $(WIDE_MACHINES:%=$(BUILD)/probe-%) $(RULE_FILES)
EMBEDDING_FLAGS := -Wa,-I$(BUILD) $(PACKED_MACHINES:%=-DWITH_%) '-DRULE_FILES=$(RULE_FILES:%="%")'

# $(call TOOL_OBJECT_RULES,FOLDER,VARIABLE[,LABEL]): the tool's objects, by the variable's command.
define TOOL_OBJECT_RULES
$1/%.o: % $(call remembered,$(BUILD),$2) | requirements
	$$(call say,CC,'$$<$3')
	$$($2) -iquote $(BUILD) $$(EXTRA_FLAGS) -MMD -MP -c -o $$@ $$<

$1/bundler/apt/mirrors.c.o: $(BUILD)/mirrors.h
$1/bundler/embedded/files.S.o: $(EMBEDDED) $(call remembered,$(BUILD),EMBEDDING_FLAGS)
$1/bundler/embedded/files.S.o: private EXTRA_FLAGS := $$(EMBEDDING_FLAGS)
endef

$(eval $(call TOOL_OBJECT_RULES,$(BUILD)/tool,COMPILE_TOOL))

$(BUILD)/holdall: $(TOOL_SOURCES:%=$(BUILD)/tool/%.o) $(TOOL_LINK_COMMAND)
	$(link_like_tool)

$(BUILD)/holdall-make-root: scripts/holdall-make-root
	$(call say,COPY)
	cp $< $@

$(BUILD)/mirrors.h: scripts/list-mirrors $(shell PATH=$$PATH:/usr/sbin command -v debootstrap)
	$(call say,GEN)
	$< >$@

# Everything waits for this, so that all that is missing is named before any work is done.
requirements:
	@CC=$(call quote,$(CC)) PKG_CONFIG=$(call quote,$(PKG_CONFIG)) scripts/check-requirements --kernel-headers \
		$(addprefix --program ,$(firstword $(CC)) $(firstword $(PKG_CONFIG)) readelf \
			$(if $(SOURCES_TO_UNPACK),xz) $(if $(filter install dist,$(MAKECMDGOALS)),scdoc) \
			$(if $(filter dist,$(MAKECMDGOALS)),dpkg-shlibdeps)) \
		$(addprefix --library ,$(MODULES) libxxhash \
			$(if $(filter $(PKG_CONFIG),$(BUILD_PKG_CONFIG)),libseccomp))
	@$(report_dropped)

.PHONY: requirements
