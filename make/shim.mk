# The shim, and the stand-in for ldconfig, which works out the library path with the shim's code.

SHIM_SOURCES := $(sort $(wildcard runtime/shim/*.[cS]))
LDCONFIG_SOURCES := runtime/ldconfig/ldconfig.c \
	$(addprefix runtime/shim/,paths.c settings.c system.c system_call.S)
SHIM_HEADERS := $(wildcard runtime/shim/*.h common/format/*.h common/system/*.h) \
	runtime/state/host_key.h runtime/state/override_mark.h
FREESTANDING := -Os -ffreestanding -fPIC -fvisibility=hidden -fno-stack-protector -U_FORTIFY_SOURCE \
	-fno-tree-loop-distribute-patterns -fcf-protection=none -mgeneral-regs-only -nostdlib -shared -s \
	-Wl,-z,noseparate-code,-z,norelro,-z,defs,-z,noexecstack

define link_freestanding
$(call say,CC)
$(COMPILE_$*) $(FREESTANDING) -Wl,-Bsymbolic,-e,_start -o $@ $(filter %.c %.S,$^)
@! readelf -r $@ | grep R_ || { echo 'nothing relocates $(@F)' >&2; false; }
endef

$(BUILD)/shim-%: $(SHIM_SOURCES) $(SHIM_HEADERS) make/shim.mk $$(COMMAND_$$*) | requirements
	$(link_freestanding)

$(BUILD)/ldconfig-%: $(LDCONFIG_SOURCES) $(SHIM_HEADERS) make/shim.mk $$(COMMAND_$$*) | requirements
	$(link_freestanding)
