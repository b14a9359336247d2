# The redirect library. It links an empty file with the libc's name, to bind no symbol version.

REDIRECT_SOURCES := $(sort $(wildcard runtime/redirect/*.c)) common/system/shebang.c

$(BUILD)/redirect-%.so: $(REDIRECT_SOURCES) $(wildcard runtime/redirect/*.h common/format/*.h common/system/*.h) | build-packages
	@mkdir -p $(@D)
	$(CC_$*) -shared -nostdlib -Wl,-soname,libc.so.6 -o $@.libc -xc /dev/null
	$(CC_$*) $(COMMON) -O2 -fPIC -fvisibility=hidden -fno-stack-protector -U_FORTIFY_SOURCE \
		-nostdlib -shared -s -o $@ $(REDIRECT_SOURCES) \
		-Wl,--hash-style=both,-z,noseparate-code,-z,norelro,-z,noexecstack,--no-as-needed $@.libc
	@# Under qemu with 64 KiB pages, data that shares a page with the file's end cannot be touched.
	$(if $(filter aarch64,$*),truncate -s %65536 $@)
