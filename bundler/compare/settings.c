#include "bundler/compare/settings.h"

#include "bundler/base/shell.h"
#include "bundler/describe/signer.h"

#include <string.h>

enum { SHOWN_STUB_BYTES = 6 };

struct listing {
	setting_list *settings;
	struct pool *pool;
};

static void add(const struct listing *listing, const char *kind, const char *name,
		const char *value)
{
	vector_push(listing->settings,
		    (struct setting){ .kind = kind, .name = name, .value = value });
}

static void add_words(const struct listing *listing, const char *kind, const char *name,
		      const string_list *words)
{
	if (words->count)
		add(listing, kind, name, pool_keep(listing->pool, shell_line(words)));
}

static void add_variables(const struct listing *listing, const char *kind,
			  const string_list *variables)
{
	vector_each (variable, variables) {
		size_t length = strcspn(*variable, "=");
		add(listing, kind, pool_keep(listing->pool, xstrndup(*variable, length)),
		    *variable + length + 1);
	}
}

static void add_commands(const struct listing *listing, const struct launch *launch)
{
	add(listing, "main-command", "", launch->commands.items[0].name);
	vector_each (command, &launch->commands) {
		add(listing, "command", command->name,
		    pool_format(listing->pool, "/%s", command->program));
		add_words(listing, "arguments", command->name, &command->arguments);
		add_words(listing, "default-arguments", command->name, &command->default_arguments);
	}
	add_variables(listing, "variable", &launch->variables);
	add_variables(listing, "host-file-variable", &launch->file_variables);
}

static void add_access(const struct listing *listing, const struct launch *launch)
{
	if (launch->is_sandboxed)
		add(listing, "sandbox", "", "");
	vector_each (grant, &launch->grants)
		add(listing, "allow", *grant, "");
	vector_each (path, &launch->writable_paths)
		add(listing, "writable", pool_format(listing->pool, "/%s", *path), "");
	if (launch->has_mount_namespace)
		add(listing, "paths", "", "mount");
	vector_each (library, &launch->host_libraries)
		add(listing, "host-library", library->name, "");
	for (uint32_t kind = 1; kind < DRIVER_ALL; kind <<= 1)
		if (launch->drivers.kinds & kind)
			add(listing, "driver", driver_kind_name(kind), "");
	if (launch->drivers.requires_gpu)
		add(listing, "require-gpu", "", "");
}

static void add_origin(const struct listing *listing, const struct bundle *bundle)
{
	struct pool *pool = listing->pool;
	add(listing, "arch", "", machine_name(bundle->launch.machine));
	add(listing, "stub", "",
	    pool_format(pool, "holdall %s (%s)", bundle->launch.packer_version,
			text_hex(bundle->manifest.stub_digest.bytes, SHOWN_STUB_BYTES).text));
	if (!bundle->signature_size)
		return;
	struct signer signer;
	struct error ignored;
	if (signer_read(bundle, &signer, &ignored) < 0)
		add(listing, "signer", "", "damaged");
	else
		add(listing, "signer", "",
		    pool_copy(pool, *signer.fingerprint.text ? signer.fingerprint.text :
							       signer.key_type.text));
}

const setting_list *settings_of(const struct bundle *bundle, struct pool *pool)
{
	const struct listing listing = { .settings = pool_new(pool, setting_list), .pool = pool };
	pool_adopt(pool, listing.settings);
	add_commands(&listing, &bundle->launch);
	add_access(&listing, &bundle->launch);
	add_origin(&listing, bundle);
	return listing.settings;
}
