# Each parser under libFuzzer, ASan and UBSan. FUZZ_LIMIT=-max_total_time=600 is a thorough run.

FUZZ_LIMIT ?= -runs=5000
ALL_FUZZ_TARGETS := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_TARGETS ?= $(ALL_FUZZ_TARGETS)
FUZZ_CC := clang -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
COMPILE_FUZZER := $(FUZZ_CC) $(LANGUAGE) $(LIBRARY_HEADERS)

$(eval $(call TOOL_OBJECT_RULES,$(BUILD)/fuzz/objects,COMPILE_FUZZER))

# An archive, so that each fuzzer holds only what it calls.
$(BUILD)/fuzz/tool.a: $(patsubst %,$(BUILD)/fuzz/objects/%.o,$(filter %.c,$(TESTED_SOURCES))) \
		$(filter %.S.o,$(TESTED_OBJECTS))
	$(call say,AR)
	rm -f $@
	$(AR) qcs $@ $^

$(ALL_FUZZ_TARGETS:%=$(BUILD)/fuzz/%): $(BUILD)/fuzz/%: $(BUILD)/fuzz/objects/tests/fuzz/%.c.o \
		$$(foreach source,$$(call also_linked_by,tests/fuzz/$$*.c),$(BUILD)/fuzz/objects/$$(source).o) \
		$(BUILD)/fuzz/tool.a
	$(call say,LINK)
	$(FUZZ_CC) -o $@ $^ $(LIBRARIES)

$(ALL_FUZZ_TARGETS:%=fuzz-%): fuzz-%: $(BUILD)/fuzz/% all
	@HOLDALL=$(BUILD)/holdall tests/fuzz/run $< $(FUZZ_LIMIT)

fuzz: ready
	+@$(BUILD_NOW) $(FUZZ_TARGETS:%=fuzz-%)

.PHONY: fuzz $(ALL_FUZZ_TARGETS:%=fuzz-%)
