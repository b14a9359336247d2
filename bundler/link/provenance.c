#include "bundler/link/provenance.h"

#include "bundler/packages/layout.h"
#include "common/base/warnings.h"
#include "common/format/layout.h"

#include <string.h>

enum { LONGEST_LICENCE = 4 << 20 };

static const struct file_reason licence_reason = { .text = "a package's licence" };

static int add_licence(struct tree *tree, const struct package *package,
		       const struct licence_text *licence, struct error *err)
{
	const char *folder = licence->is_shared ? "common-licenses" : package->name;
	cleanup_free char *path = xformat("/" TREE_LICENCES "/%s/%s", folder, licence->real->name);
	if (strchr(folder, '/') || !manifest_path_is_plain(path + 1) || tree_at(tree, path))
		return 0;
	size_t size;
	char *text = source_read(licence->real, LONGEST_LICENCE, &size);
	if (!text)
		return 0;
	struct tree_node *node =
		tree_add_file(tree, path, pool_keep(&tree->pool, text), size, &licence_reason, err);
	if (!node)
		return -1;
	if (!licence->is_shared)
		node->package = package;
	return 0;
}

static int add_licences(struct tree *tree, const struct installed_package *package,
			struct error *err)
{
	cleanup_vector licence_list texts = { 0 };
	package_list_licences(package, &texts);
	vector_each (text, &texts)
		if (add_licence(tree, &package->id, text, err) < 0)
			return -1;
	return 0;
}

static void warn_if_unfinished(const struct installed_package *package)
{
	if (package->passed_over && !package->is_essential && !package_is_libc(package))
		warn("not-generated",
		     cure("if the program fails, pack it from a system or an image where it is "
			  "installed"),
		     "the install script of %s runs %s, whose output is missing from the bundle",
		     package->id.name, package->passed_over);
}

int provenance_add(struct tree *tree, struct error *err)
{
	cleanup_vector tree_node_list nodes = { 0 };
	tree_list_nodes(tree, &nodes);
	cleanup(table_free) struct table seen = { 0 };
	vector_each (item, &nodes) {
		struct tree_node *node = *item;
		if (node->type != ENTRY_FILE || !node->origin)
			continue;
		const struct installed_package *owner =
			packages_owner(tree->gathering->packages, node->origin->place);
		if (!owner)
			continue;
		node->package = &owner->id;
		if (!table_add(&seen, owner->key))
			continue;
		warn_if_unfinished(owner);
		if (add_licences(tree, owner, err) < 0)
			return -1;
	}
	return 0;
}
