# The release: a .deb for this machine, and holdall packed by itself for both 64-bit machines.

DEBIAN_NAME_x86_64 := amd64
DEBIAN_NAME_aarch64 := arm64
OTHER_MACHINE := $(filter-out $(TOOL_MACHINE),$(WIDE_MACHINES))

# The tool for the other machine embeds the same runtime, and links the libraries of a sysroot.
ifdef OTHER_MACHINE
SYSROOT := $(DEPS)/$(OTHER_MACHINE)/sysroot
SYSROOT_LIBRARIES := $(SYSROOT)/usr/lib/$(OTHER_MACHINE)-linux-gnu
# The shell runs this, as the sysroot is not there when make starts.
ask_sysroot = `PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) PKG_CONFIG_LIBDIR=$(SYSROOT_LIBRARIES)/pkgconfig \
	$(PKG_CONFIG) $1`
# Debian's cross compilers would prefer their own copy of glibc, which can be an older one.
OTHER_CC := $(CC_$(OTHER_MACHINE)) --sysroot=$(SYSROOT) -B$(SYSROOT_LIBRARIES) \
	-isystem $(SYSROOT)/usr/include/$(OTHER_MACHINE)-linux-gnu -isystem $(SYSROOT)/usr/include
COMPILE_OTHER_TOOL := $(OTHER_CC) $(COMMON) $(call ask_sysroot,--cflags glib-2.0 | sed 's/-I/-isystem /g') -O2 -g
OTHER_OBJECTS := $(patsubst %,$(BUILD)/tool-$(OTHER_MACHINE)/%.o,$(call tool_sources,$(OTHER_MACHINE)))

# Any holdall makes the same sysroot, so a newer one does not make it again.
$(SYSROOT): scripts/make-sysroot | $(BUILD)/holdall
	$(call say,FETCH,'libraries for $(OTHER_MACHINE)')
	$< $(BUILD)/holdall $(DEBIAN_NAME_$(OTHER_MACHINE)) $@

$(eval $(call TOOL_OBJECT_RULES,$(BUILD)/tool-$(OTHER_MACHINE),COMPILE_OTHER_TOOL, ($(OTHER_MACHINE))))
$(OTHER_OBJECTS): $(SYSROOT)

$(BUILD)/holdall-$(OTHER_MACHINE): $(OTHER_OBJECTS) make/dist.mk
	$(call say,LINK)
	$(OTHER_CC) -o $@ $(OTHER_OBJECTS) -L$(SYSROOT_LIBRARIES) -pthread \
		-Wl,-rpath-link,$(SYSROOT_LIBRARIES),--as-needed \
		$(call ask_sysroot,--static --libs libarchive | $(AS_STATIC)) \
		$(call ask_sysroot,--libs $(filter-out libarchive,$(MODULES)))
endif

# $(call single_file,MACHINE,TOOL,ROOT)
single_file = STRIP=$(call tool_of,$1,strip) scripts/make-single-file $(BUILD)/holdall $2 $3 $(BUILD)/dist/holdall-$1

dist: all $(MANUALS) $(OTHER_MACHINE:%=$(BUILD)/holdall-%)
	rm -rf $(BUILD)/staged $(BUILD)/dist
	mkdir $(BUILD)/dist
	$(MAKE) --no-print-directory install PREFIX=/usr DESTDIR=$(BUILD)/staged
	scripts/make-deb $(BUILD)/staged $(BUILD)/dist
	$(call single_file,$(TOOL_MACHINE),$(BUILD)/holdall,/)
	ln -s holdall-$(TOOL_MACHINE) $(BUILD)/dist/holdall
	$(if $(OTHER_MACHINE),$(call single_file,$(OTHER_MACHINE),$(BUILD)/holdall-$(OTHER_MACHINE),$(SYSROOT)))
	ls -d $(BUILD)/dist/*

.PHONY: dist
