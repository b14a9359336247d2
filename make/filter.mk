# The sandbox's system call filter

$(BUILD)/compile-filter: runtime/sandbox/compile/filter.c runtime/sandbox/call_classes.h | build-packages
	@mkdir -p $(@D)
	$(CC) $(COMMON) -o $@ $< -lseccomp

$(BUILD)/filter-%.c: $(BUILD)/compile-filter
	$< $* >$@
