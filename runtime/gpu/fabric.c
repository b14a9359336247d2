/* libibverbs opens a provider for each kind of adapter, and the two must be of one release. So
 * unless the bundle has providers of its own, as a conda environment may, the host's libibverbs
 * takes the place of a packed one. The packed one lets the program start where the host has none.
 */
#include "runtime/gpu/fabric.h"

#include "common/base/path.h"
#include "common/system/driver_names.h"
#include "runtime/libraries/host_libraries.h"

#include <stdlib.h>
#include <unistd.h>

#define DEVICES "/dev/infiniband"
#define PROVIDER_LISTS "/etc/libibverbs.d"
#define FALLS_BACK "so NCCL, UCX and MPI may fall back to TCP"

typedef VECTOR(const struct library *) library_list;

bool fabric_host_has_devices(void)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	list_folder(DEVICES, &pool, &names);
	vector_each (name, &names)
		if (text_after(*name, "uverbs"))
			return true;
	return false;
}

static void list_providers_in(struct finder *finder, const char *folder, library_list *providers)
{
	cleanup_vector string_list names = { 0 };
	finder_watch(finder, folder);
	list_folder(folder, &finder->pool, &names);
	vector_each (name, &names) {
		if (!is_verbs_provider(*name))
			continue;
		cleanup_free char *path = path_join(folder, *name);
		const struct library *provider = finder_open(finder, path);
		if (provider)
			vector_push(providers, provider);
	}
}

/* `verbs` may be null. */
static void list_providers(struct finder *finder, const struct library *verbs,
			   library_list *providers)
{
	cleanup_free char *real = verbs ? realpath(verbs->path, NULL) : NULL;
	if (!real)
		return;
	cleanup_free char *folder = path_folder(real);
	cleanup_free char *below = path_join(folder, "libibverbs");
	list_providers_in(finder, below, providers);
	list_providers_in(finder, folder, providers);
}

static bool has_providers(struct finder *finder, const struct library *verbs)
{
	cleanup_vector library_list providers = { 0 };
	list_providers(finder, verbs, &providers);
	return providers.count;
}

/* Replacing the packed ones */

static void list_replacements(struct driver_needs *needs, override_list *replacements)
{
	vector_each (own, &needs->launch->own_libraries) {
		const struct library *hosts = is_verbs_library(own->name) ?
						      finder_find(needs->finder, own->name, NULL) :
						      NULL;
		if (hosts)
			vector_push(replacements,
				    (struct override){ .name = own->name,
						       .library = hosts,
						       .is_preloaded = own->found_by_rpath });
	}
}

static bool is_served_by(struct driver_needs *needs, const char *tree_path,
			 const override_list *replacements)
{
	cleanup_free char *path = path_join(needs->root, tree_path);
	/* It may be a program, which the finder would not open. */
	struct library user = { 0 };
	if (mapping_open(path, &user.file) < 0)
		return true;
	struct elf_file file =
		elf_file_parse((struct cursor){ .at = user.file.data, .left = user.file.size });
	elf_list_needed_versions(&file, &user.dynamic.needed_versions);
	bool is_served = true;
	vector_each (item, replacements)
		if (library_lacks_version(item->library, item->name, &user))
			is_served = false;
	dynamic_free(&user.dynamic);
	mapping_close(&user.file);
	return is_served;
}

/* The path of a packed file that the host's libraries are too old for, or null. */
static const char *find_unserved(struct driver_needs *needs, const override_list *replacements)
{
	vector_each (command, &needs->launch->commands)
		if (!is_served_by(needs, command->program, replacements))
			return command->program;
	vector_each (own, &needs->launch->own_libraries)
		if (!overrides_have(replacements, own->name) &&
		    !is_served_by(needs, own->path, replacements))
			return own->path;
	return NULL;
}

static int replace(struct driver_needs *needs, const override_list *replacements, struct error *err)
{
	vector_each (item, replacements)
		vector_push(&needs->overrides, *item);
	vector_each (item, replacements)
		if (driver_needs_meet(needs, item->library, err) < 0)
			return -1;
	return 0;
}

/* Adding those that the bundle lacks */

static int offer_all(struct driver_needs *needs, bool (*is_wanted)(const char *name),
		     struct error *err)
{
	cleanup_vector string_list names = { 0 };
	finder_list_names(needs->finder, is_wanted, &names);
	vector_each (name, &names)
		if (driver_needs_offer(needs, *name, NULL, err) < 0)
			return -1;
	return 0;
}

/* Under the name libibverbs.so, the host's would be loaded beside the packed one. */
static bool is_versioned_verbs_library(const char *name)
{
	return is_verbs_library(name) && !text_ends_with(name, ".so");
}

static int offer_providers(struct driver_needs *needs, const struct library *verbs,
			   struct error *err)
{
	cleanup_vector library_list providers = { 0 };
	list_providers(needs->finder, verbs, &providers);
	if (access(PROVIDER_LISTS, F_OK) == 0)
		stamp_use(needs->finder->stamp, PROVIDER_LISTS);
	vector_each (provider, &providers) {
		/* All callers share the links. */
		if (!verbs->depends_on_caller &&
		    host_library_link(needs->root, needs->finder->machine,
				      path_name((*provider)->path), *provider, err) < 0)
			return -1;
		if (driver_needs_meet(needs, *provider, err) < 0)
			return -1;
	}
	return 0;
}

static void add_warning(struct findings *findings, const char *cause, const char *cure)
{
	findings_add(findings, "no-infiniband", SEVERITY_WARNING,
		     findings_format(findings,
				     "this host has InfiniBand devices and %s, " FALLS_BACK, cause),
		     cure);
}

/* Returns false if it has added a warning. */
static bool check_host(struct finder *finder, const struct library *verbs,
		       struct findings *findings)
{
	if (!fabric_host_has_devices() || has_providers(finder, verbs))
		return true;
	add_warning(findings, verbs ? "no providers for " VERBS_LIBRARY : "no " VERBS_LIBRARY,
		    "install rdma-core (libibverbs1 and ibverbs-providers on Debian)");
	return false;
}

static int prepare_verbs(struct driver_needs *needs, struct findings *findings, struct error *err)
{
	const struct library *own = driver_needs_open_own(needs, VERBS_LIBRARY);
	if (has_providers(needs->finder, own))
		return 0;
	const struct library *hosts = finder_find(needs->finder, VERBS_LIBRARY, NULL);
	check_host(needs->finder, hosts, findings);
	bool keeps_own = own && (!hosts || library_is_same_build(own, hosts));
	if (own && !keeps_own) {
		cleanup_vector override_list replacements = { 0 };
		list_replacements(needs, &replacements);
		const char *unserved = find_unserved(needs, &replacements);
		if (unserved && fabric_host_has_devices())
			add_warning(
				findings,
				findings_format(findings,
						"an rdma-core that is incompatible with %s",
						path_name(unserved)),
				"upgrade rdma-core, or pack on a system with this host's release");
		if (unserved)
			return 0;
		if (replace(needs, &replacements, err) < 0)
			return -1;
	}
	if (offer_all(needs, keeps_own ? is_versioned_verbs_library : is_verbs_library, err) < 0)
		return -1;
	return hosts ? offer_providers(needs, hosts, err) : 0;
}

int fabric_prepare(struct driver_needs *needs, struct findings *findings, struct error *err)
{
	finder_watch(needs->finder, DEVICES);
	if (prepare_verbs(needs, findings, err) < 0)
		return -1;
	return offer_all(needs, is_fabric_plugin, err);
}

void fabric_examine(struct finder *finder, struct findings *findings)
{
	const struct library *verbs = finder_find(finder, VERBS_LIBRARY, NULL);
	if (check_host(finder, verbs, findings) && verbs)
		findings_add(findings, "infiniband", SEVERITY_INFO,
			     findings_format(findings, "this host has %s, and %s in " DEVICES,
					     verbs->path,
					     fabric_host_has_devices() ? "devices" : "no device"),
			     "");
}
