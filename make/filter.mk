# The sandbox's system call filter

$(BUILD)/compile-filter: $(wildcard runtime/sandbox/compile/*.[ch]) runtime/sandbox/call_classes.h | build-packages
	@mkdir -p $(@D)
	$(CC) $(COMMON) -o $@ $(filter %.c,$^) -lseccomp

$(BUILD)/filter-%.c: $(BUILD)/compile-filter
	$< $* >$@
