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

$(DEPS)/%/libstub.a: scripts/build-stub-libraries | $(LIBARCHIVE_SOURCE) $(ZSTD_SOURCE) $(SEVEN_ZIP_SOURCE)
	CC='$(CC_$*)' MUSL_CC='$(MUSL_CC_$*)' MAKEFLAGS= scripts/build-stub-libraries $(@D) \
		$(LIBARCHIVE_SOURCE) $(ZSTD_SOURCE) $(SEVEN_ZIP_SOURCE)

# Distributions have no musl for a cross compiler.
$(DEPS)/aarch64/libstub.a: $(DEPS)/musl-for-aarch64/lib/musl-gcc.specs
$(DEPS)/musl-for-aarch64/lib/musl-gcc.specs: scripts/build-musl | $(MUSL_SOURCE) build-packages
	CC='$(CC_aarch64)' MAKEFLAGS= scripts/build-musl $(DEPS)/musl-for-aarch64 $(MUSL_SOURCE)

$(addprefix $(DEPS)/sources/,libarchive libzstd 7zip musl) &: | build-packages
	scripts/fetch-sources $(DEPS)/sources libarchive libzstd 7zip musl
