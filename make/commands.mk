# How commands are shown, and how a target comes to depend on its command.

ifndef V
.SILENT:
endif

# $(call say,WORD[,NAME]) starts a recipe: it makes the target's folder and prints one short line.
IS_QUIET := $(or $(V),$(findstring s,$(firstword -$(MAKEFLAGS))))
say = @mkdir -p $(@D)$(if $(IS_QUIET),, && printf '  %-7s %s\n' $1 $(or $2,$@))

quote = '$(subst ','\'',$1)'

# $(call remembered,FOLDER,VARIABLE) is a file that is rewritten whenever the variable's value has
# changed. What depends on the file is then built again.
remembered = $(eval $(call REMEMBER,$1/commands/$2,$2))$1/commands/$2

define REMEMBER
ifndef is_remembered_$1
is_remembered_$1 := yes
ifneq ($$(strip $$(file <$1)),$$(strip $$($2)))
$1: FORCE
endif
$1:
	@mkdir -p $$(@D) && printf '%s\n' $$(call quote,$$(strip $$($2))) >$$@
endif
endef

.PHONY: FORCE
FORCE:
