# The shim

SHIM_SOURCES := $(sort $(wildcard runtime/shim/*.[cS]))
FREESTANDING := -Os -ffreestanding -fPIC -fvisibility=hidden -fno-stack-protector -U_FORTIFY_SOURCE \
	-fno-tree-loop-distribute-patterns -fcf-protection=none -mgeneral-regs-only -nostdlib -shared -s \
	-Wl,-z,noseparate-code,-z,norelro,-z,defs,-z,noexecstack

$(BUILD)/shim-%: $(SHIM_SOURCES) $(wildcard runtime/shim/*.h) runtime/state/host_key.h runtime/state/override_mark.h \
		$(wildcard common/format/*.h common/system/*.h) | build-packages
	@mkdir -p $(@D)
	$(CC_$*) $(COMMON) $(FREESTANDING) -Wl,-Bsymbolic,-e,_start -o $@ $(SHIM_SOURCES)
	@! readelf -r $@ | grep R_ || { echo 'nothing relocates the shim' >&2; false; }
