# The compiler for each machine, and so the machines whose programs this build can pack.

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wvla -Wstrict-prototypes \
	-Wmissing-prototypes -Wundef -Wwrite-strings -Wno-unused-parameter $(if $(STRICT),-Werror)
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -I.
COMMON := $(LANGUAGE) $(WARNINGS) '-ffile-prefix-map=$(CURDIR)=.'

# The machine that the tool runs on.
TOOL_MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null || uname -m)))
ifeq ($(TOOL_MACHINE),x86_64)
X86_CC ?= $(CC)
# The kernel's x86 headers serve both word sizes, and Debian has them only here.
I386_CC ?= $(CC) -m32 -idirafter /usr/include/x86_64-linux-gnu
ARM_CC ?= aarch64-linux-gnu-gcc
else ifeq ($(TOOL_MACHINE),aarch64)
X86_CC ?= x86_64-linux-gnu-gcc
I386_CC ?= i686-linux-gnu-gcc
ARM_CC ?= $(CC)
else
$(error holdall runs on x86-64 and AArch64, but CC ($(CC)) compiles for $(TOOL_MACHINE))
endif
# For the one program that runs during the build.
BUILD_CC ?= $(CC)

CC_x86_64 := $(X86_CC)
CC_i386 := $(I386_CC)
CC_aarch64 := $(ARM_CC) -mno-outline-atomics -mbranch-protection=none
VARIABLE_x86_64 := X86_CC
VARIABLE_i386 := I386_CC
VARIABLE_aarch64 := ARM_CC
# $(call tool_of,MACHINE,NAME): the binutils program that belongs to a machine's compiler.
tool_of = $$($(CC_$1) -print-prog-name=$2)

# The small programs of the runtime are compiled in one step, and depend on this and their makefile.
$(foreach machine,x86_64 i386 aarch64,$(eval COMPILE_$(machine) := $$(CC_$(machine)) $$(COMMON)) \
	$(eval COMMAND_$(machine) := $$(call remembered,$(BUILD),COMPILE_$(machine))))

# Whether the compiler has headers and a libgcc for the machine. With -m32, it may have neither.
# The redirect library for i386 takes glibc's headers.
can_compile = $(shell $(CC_$1) -include errno.h -include linux/types.h \
	$(if $(filter i386,$1),-include gnu/libc-version.h) -shared -nostdlib -o /dev/null -xc /dev/null -lgcc 2>/dev/null && echo $1)
ALL_MACHINES := x86_64 i386 aarch64
WANTED_MACHINES := $(or $(MACHINES),$(ALL_MACHINES))
ifneq ($(filter-out $(ALL_MACHINES),$(WANTED_MACHINES)),)
$(error MACHINES has $(filter-out $(ALL_MACHINES),$(WANTED_MACHINES)); choose among $(ALL_MACHINES))
endif
COMPILED_MACHINES := $(TOOL_MACHINE) \
	$(foreach machine,$(filter-out $(TOOL_MACHINE),$(WANTED_MACHINES)),$(call can_compile,$(machine)))
# A bundle of an i386 program has the stub for x86-64.
PACKED_MACHINES := $(filter $(COMPILED_MACHINES),x86_64 aarch64) \
	$(if $(filter x86_64,$(COMPILED_MACHINES)),$(filter i386,$(COMPILED_MACHINES)))
WIDE_MACHINES := $(filter-out i386,$(PACKED_MACHINES))
DROPPED_MACHINES := $(filter-out $(PACKED_MACHINES),$(WANTED_MACHINES))

# A machine that MACHINES names is required. Any other is dropped with a notice.
why_dropped = $(if $(filter $1,$(COMPILED_MACHINES)),they take the stub for x86_64,'$($(VARIABLE_$1))' \
	($(VARIABLE_$1)) is missing or has no headers for them)
define report_dropped
$(foreach machine,$(DROPPED_MACHINES),echo $(call quote,$(if $(MACHINES),cannot build for,notice: this \
	holdall will not pack) $(machine) programs: $(call why_dropped,$(machine))) >&2;) \
	$(if $(and $(MACHINES),$(DROPPED_MACHINES)),false,true)
endef

# SANITIZE=1 builds the tool and, against glibc, the stub with ASan and UBSan.
ifdef SANITIZE
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
SANITIZER_RUNTIMES := -static-libasan -static-libubsan
endif
