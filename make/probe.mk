# The CUDA probe binds no symbol version either: its stand-in for libc defines what it imports.

$(BUILD)/probe-%: $(wildcard runtime/probe/*) make/probe.mk $$(COMMAND_$$*) | requirements
	$(call say,CC)
	mkdir -p $@.parts
	$(COMPILE_$*) -Os -fPIE -fno-stack-protector -U_FORTIFY_SOURCE -r -o $@.parts/probe.o \
		$(filter %.c,$^)
	for name in libc.so.6 libdl.so.2 libpthread.so.0; do \
		$(call tool_of,$*,nm) -uP $@.parts/probe.o | sed '/^_GLOBAL/d; s/ .*/(void) {}/; s/^/void /' | \
			$(CC_$*) -w -fno-builtin -shared -nostdlib -Wl,-soname,$$name -o $@.parts/$$name -xc -; done
	$(CC_$*) -pie -nostdlib -s -o $@ $@.parts/probe.o \
		-Wl,--hash-style=both,-z,noseparate-code,-z,noexecstack,--no-as-needed $@.parts/lib*
