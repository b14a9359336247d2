# Installing

MANUALS := $(patsubst docs/man/%.scd,$(BUILD)/man/%,$(wildcard docs/man/*.scd))
SHARE = $(DESTDIR)$(PREFIX)/share
# Debian's zsh has a folder of its own for what packages install.
ZSH_FOLDER := $(if $(and $(filter /usr,$(PREFIX)),$(wildcard /etc/debian_version)),vendor-completions,site-functions)
# The last commit's time, so that any checkout of it gives the same packages.
export SOURCE_DATE_EPOCH ?= $(shell git log -1 --format=%ct 2>/dev/null || echo 0)

$(BUILD)/man/%: docs/man/%.scd | requirements
	$(call say,MAN)
	scdoc <$< >$@

install: all $(MANUALS)
	$(call say,INSTALL,'$(DESTDIR)$(PREFIX)')
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(BUILD)/holdall $(BUILD)/holdall-make-root
	install -Dm644 -t '$(SHARE)/man/man1' $(MANUALS)
	install -Dm644 -t '$(SHARE)/doc/holdall' README.md LICENSE NOTICES
	install -Dm644 -t '$(SHARE)/doc/holdall/docs' docs/*.md docs/*.svg
	install -Dm644 completions/holdall.bash '$(SHARE)/bash-completion/completions/holdall'
	install -Dm644 completions/holdall.zsh '$(SHARE)/zsh/$(ZSH_FOLDER)/_holdall'
	install -Dm644 completions/holdall.fish '$(SHARE)/fish/vendor_completions.d/holdall.fish'

.PHONY: install
