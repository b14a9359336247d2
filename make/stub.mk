# The stub, and the libraries that it links statically.

STUB_SOURCES := $(SHARED_SOURCES) $(sort $(wildcard runtime/stub/*.[cS]))
STUB_FLAGS := -DHOLDALL_STUB -O2 -fno-pie -ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables
STUB_LINK_FLAGS := -static -no-pie -s -Wl,--gc-sections,-z,noseparate-code,-z,noexecstack
# The tool's flags are not meant for these, and their builds would take them from the environment.
CLEAN_ENVIRONMENT := env -u MAKEFLAGS -u CFLAGS -u CPPFLAGS -u LDFLAGS -u LIBS -u DESTDIR

define MUSL_RULES
MUSL_SPECS_$1 := $(DEPS)/$1/musl/lib/musl-gcc.specs
MUSL_CC_$1 := $(CC_$1) -specs=$$(MUSL_SPECS_$1)
# The specs file holds the absolute path of its folder.
MUSL_INPUTS_$1 := $(CC_$1) $(MUSL_SOURCE) $(abspath $(DEPS))

$$(MUSL_SPECS_$1): scripts/build-musl $(MUSL_SOURCE) $$(call remembered,$(DEPS),MUSL_INPUTS_$1) | requirements
	$$(call say,BUILD,'musl for $1 (once; about a minute)')
	$(CLEAN_ENVIRONMENT) CC=$$(call quote,$$(CC_$1)) AR=$$(call tool_of,$1,ar) \
		scripts/build-musl $(DEPS)/$1/musl $(MUSL_SOURCE)
endef

define STUB_RULES
LIBRARY_INPUTS_$1 := $$(MUSL_CC_$1) $(LIBRARY_SOURCES)
$(DEPS)/$1/libstub.a: scripts/build-stub-libraries $$(MUSL_SPECS_$1) $(LIBRARY_SOURCES) \
		$$(call remembered,$(DEPS),LIBRARY_INPUTS_$1) | requirements
	$$(call say,BUILD,'the stub libraries for $1 (once; about a minute)')
	$(CLEAN_ENVIRONMENT) CC=$$(call quote,$$(CC_$1)) MUSL_CC=$$(call quote,$$(MUSL_CC_$1)) \
		AR=$$(call tool_of,$1,ar) scripts/build-stub-libraries $$(@D) $(LIBRARY_SOURCES)

COMPILE_STUB_$1 := $$(MUSL_CC_$1) $$(COMMON) -isystem $(DEPS)/$1/include $(STUB_FLAGS)
$(BUILD)/stub-objects/$1/%.o: % $(DEPS)/$1/libstub.a $$(call remembered,$(BUILD),COMPILE_STUB_$1)
	$$(call say,CC,'$$< (stub, $1)')
	$$(COMPILE_STUB_$1) -MMD -MP -c -o $$@ $$<

$(BUILD)/stub-objects/$1/runtime/stub/notices.S.o: LICENSE NOTICES

$(BUILD)/stub-$1: $(patsubst %,$(BUILD)/stub-objects/$1/%.o,$(STUB_SOURCES) $(BUILD)/filter-$1.c) \
		$(DEPS)/$1/libstub.a $$(call remembered,$(BUILD),STUB_LINK_FLAGS)
	$$(call say,LINK)
	$$(MUSL_CC_$1) $(STUB_LINK_FLAGS) -o $$@ $$(filter %.o %.a,$$^)
endef

# MUSL_CC, such as a distribution's musl-gcc, spares building musl for the tool's own machine. So
# does a CC that is for musl itself.
MUSL_CC ?= $(if $(shell $(CC) -E -include gnu/libc-version.h -xc /dev/null >/dev/null 2>&1 && echo glibc),,$(CC))
MUSL_CC_$(TOOL_MACHINE) := $(MUSL_CC)
$(foreach machine,$(WIDE_MACHINES),$(if $(MUSL_CC_$(machine)),,$(eval $(call MUSL_RULES,$(machine)))))

STATIC_STUBS := $(filter-out $(if $(SANITIZE),$(TOOL_MACHINE)),$(WIDE_MACHINES))
$(foreach machine,$(STATIC_STUBS),$(eval $(call STUB_RULES,$(machine))))

# ASan cannot be linked statically. So that the stub starts in an empty root all the same, it takes
# its loader and libraries from paths where no packed program looks; see tests/support/common.bash.
ifdef SANITIZE
$(BUILD)/tool/runtime/stub/notices.S.o: LICENSE NOTICES
$(BUILD)/stub-$(TOOL_MACHINE): private LIBRARIES += -Wl,-rpath,/.stub-libraries,--disable-new-dtags \
	-Wl,--dynamic-linker,/usr/bin/ld.so
$(BUILD)/stub-$(TOOL_MACHINE): $(TOOL_LINK_COMMAND) \
		$(patsubst %,$(BUILD)/tool/%.o,$(STUB_SOURCES) $(BUILD)/filter-$(TOOL_MACHINE).c)
	$(link_like_tool)
endif
