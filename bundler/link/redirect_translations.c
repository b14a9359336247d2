#include "bundler/link/redirect_translations.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <string.h>

#define EXTENSION ".mo"

static void add_domain(struct redirect_entries *entries, const char *folder, const char *file_name)
{
	cleanup_free char *domain = xstrndup(file_name, strlen(file_name) - strlen(EXTENSION));
	cleanup_free char *text = path_join(folder, domain);
	struct redirect *entry = redirect_get(entries, KEY_CATALOGUE, text);
	if (entry->candidates.count)
		return;
	redirect_add_tree_candidate(entries, entry, folder);
	if (text_equal(folder, REDIRECT_DEFAULT_CATALOGUES))
		redirect_add_candidate(
			entries, redirect_get(entries, KEY_SETTING, REDIRECT_DOMAINS), domain);
}

/* `locale` is a name such as "de" or "pt_BR". */
static int link_language(struct tree *tree, const char *locale, const struct tree_node *utf8_locale,
			 struct error *err)
{
	int length = (int)strcspn(locale, "_.@");
	cleanup_free char *link = xformat("/" REDIRECT_LANGUAGES "/%.*s", length, locale);
	if (length == 0 || tree_at(tree, link))
		return 0;
	return tree_add_link(tree, link, utf8_locale->path, &runtime_reason, err) ? 0 : -1;
}

int redirect_translations_add(struct tree *tree, struct redirect_entries *entries,
			      const struct tree_node *utf8_locale, struct error *err)
{
	cleanup_vector tree_node_list nodes = { 0 };
	tree_list_nodes(tree, &nodes);
	int count = 0;
	vector_each (node, &nodes) {
		/* A catalogue is FOLDER/LOCALE/LC_MESSAGES/DOMAIN.mo. */
		if (!text_ends_with((*node)->path, EXTENSION))
			continue;
		cleanup_free char *category = path_folder((*node)->path);
		if (!text_equal(path_name(category), "LC_MESSAGES"))
			continue;
		cleanup_free char *locale = path_folder(category);
		cleanup_free char *folder = path_folder(locale);
		add_domain(entries, folder, path_name((*node)->path));
		if (utf8_locale && link_language(tree, path_name(locale), utf8_locale, err) < 0)
			return -1;
		count++;
	}
	return count;
}
