# Speed and memory, beside other tools

# The release that the PyTorch part is measured against.
BENCH_EARLIER ?= $(BUILD)/earlier/build/holdall
$(BUILD)/earlier/build/holdall:
	mkdir -p $(BUILD)/earlier
	git archive 72096e7 | tar -x -C $(BUILD)/earlier
	MAKEFLAGS= make -C $(BUILD)/earlier MACHINES='x86_64 i386'

bench: ready $(if $(filter PyTorch,$(or $(BENCH_ONLY),PyTorch)),$(BENCH_EARLIER))
	@scripts/install-tools $(DEPS) staticx exodus apptainer
	@PATH=$$(realpath $(DEPS))/bin:$$PATH BENCH_EARLIER=$(abspath $(BENCH_EARLIER)) \
		/usr/bin/python3 -B tests/bench/run.py $(BUILD)/holdall $(BUILD)/bench $(BENCH_ONLY)

.PHONY: bench
