# The sandbox's system call filter

BUILD_PKG_CONFIG ?= $(PKG_CONFIG)
ask_build_pkg_config = $(shell $(BUILD_PKG_CONFIG) $1 2>/dev/null)

COMPILE_FILTER := $(BUILD_CC) $(COMMON) $(call as_system_headers,$(call ask_build_pkg_config,--cflags libseccomp))
# It must run from wherever pkg-config has found libseccomp.
FILTER_LIBRARIES := $(call ask_build_pkg_config,--libs libseccomp) \
	-Wl,-rpath,$(call ask_build_pkg_config,--variable=libdir libseccomp)

$(BUILD)/compile-filter: $(wildcard runtime/sandbox/compile/*.[ch]) runtime/sandbox/call_classes.h \
		$(call remembered,$(BUILD),COMPILE_FILTER) $(call remembered,$(BUILD),FILTER_LIBRARIES) | requirements
	$(call say,CC)
	$(COMPILE_FILTER) -o $@ $(filter %.c,$^) $(FILTER_LIBRARIES)

$(BUILD)/filter-%.c: $(BUILD)/compile-filter
	$(call say,GEN)
	$< $* >$@
