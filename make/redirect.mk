# The redirect library. It links an empty file with the libc's name, to bind no symbol version. It
# binds at once, because lazy binding takes more stack than a signal handler may have.

REDIRECT_SOURCES := $(sort $(wildcard runtime/redirect/*.c)) common/system/shebang.c common/system/nsswitch.c

# The versions of runtime/redirect/wrapper.h. A caller without versions gets the first, as from glibc.
REDIRECT_VERSIONS_x86_64 := 2.2.5 2.3 2.3.3 2.15 2.27
REDIRECT_VERSIONS_i386 := 2.0 2.1 2.1.2 2.2 2.3 2.3.3 2.15 2.27 2.34
REDIRECT_VERSIONS_aarch64 := 2.17 2.27

$(BUILD)/redirect-%.so: $(REDIRECT_SOURCES) make/redirect.mk $$(COMMAND_$$*) \
		$(wildcard runtime/redirect/*.h common/format/*.h common/system/*.h) | requirements
	$(call say,CC)
	$(CC_$*) -shared -nostdlib -Wl,-soname,libc.so.6 -o $@.libc -xc /dev/null
	printf 'GLIBC_%s { local: versioned_*; };\n' $(REDIRECT_VERSIONS_$*) >$@.versions
	$(COMPILE_$*) -include runtime/redirect/libc_headers.h -O2 -fPIC -fvisibility=hidden \
		-fno-stack-protector -U_FORTIFY_SOURCE -nostdlib -shared -s -o $@ $(REDIRECT_SOURCES) \
		-Wl,--version-script=$@.versions \
		-Wl,--hash-style=both,-z,now,-z,noseparate-code,-z,norelro,-z,noexecstack,--no-as-needed $@.libc
	@# Under qemu with 64 KiB pages, data that shares a page with the file's end cannot be touched.
	$(if $(filter aarch64,$*),truncate -s $$((($$(wc -c <$@) + 65535) / 65536 * 65536)) $@)
