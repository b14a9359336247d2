#include "bundler/provenance/provenance.h"

#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/layout.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_LICENCE = 4 << 20 };

struct node *survey_find(struct survey *survey, const char *path)
{
	/* Packages list /lib where the file is really under /usr/lib. */
	const char *place = path[0] == '/' && table_get(&survey->by_name, path_name(path)) ?
				    source_real_place(survey->contents->source, path) :
				    NULL;
	struct node *node = place ? contents_of(survey->contents, place) : NULL;
	return node && node->type == ENTRY_FILE && node->origin &&
			       text_equal(node->origin, place) && !node->owner ?
		       node :
		       NULL;
}

struct owner *survey_new_owner(struct survey *survey, struct package package)
{
	struct pool *pool = &survey->contents->pool;
	const char **texts[] = { &package.vendor, &package.name, &package.version,
				 &package.architecture, &package.licence };
	for (size_t i = 0; i < COUNT(texts); i++)
		*texts[i] = pool_copy(pool, *texts[i] ?: "");
	struct owner *owner = pool_new(pool, struct owner);
	*owner = (struct owner){ package, NO_ENTRY };
	return owner;
}

const char *survey_host_path(struct survey *survey, const char *path)
{
	struct source *source = survey->contents->source;
	const char *real = source_real_path(source, path);
	/* A link in a stranger's root could name one of the packer's own files. */
	if (!real ||
	    (source->root && path_under(real, SOURCE_HOST) && !path_under(path, SOURCE_HOST)))
		return NULL;
	return pool_keep(&survey->contents->pool, source_host_path(source, real));
}

void survey_add_licence(struct survey *survey, struct owner *owner, const char *host_path)
{
	if (host_path)
		vector_push(&survey->licences, (struct licence){ owner, host_path });
}

static int add_licence(struct contents *contents, const struct licence *licence, struct error *err)
{
	const char *name = licence->owner ? licence->owner->package.name : "common-licenses";
	const char *path = pool_format(&contents->pool, "/" TREE_LICENCES "/%s/%s", name,
				       path_name(licence->host_path));
	struct stat status;
	if (strchr(name, '/') || !manifest_path_is_plain(path + 1) || contents_at(contents, path) ||
	    stat(licence->host_path, &status) < 0 || status.st_size > LONGEST_LICENCE)
		return 0;
	size_t size = (size_t)status.st_size;
	char *text =
		S_ISREG(status.st_mode) ? read_text_at(AT_FDCWD, licence->host_path, size) : NULL;
	if (!text)
		return 0;
	struct node *node =
		contents_make_file(contents, path, pool_keep(&contents->pool, text), strlen(text),
				   contents_why(contents, NULL, "a package's licence"), err);
	if (node)
		node->owner = licence->owner;
	return node ? 0 : -1;
}

static const char *read_distribution(struct survey *survey)
{
	const char *path = survey_host_path(survey, "/etc/os-release") ?:
				   survey_host_path(survey, "/usr/lib/os-release");
	cleanup_free char *text = path ? read_text_at(AT_FDCWD, path, 4096) : NULL;
	cleanup_free char *lines = xformat("\n%s", text ?: "");
	const char *id = strstr(lines, "\nID=") ?: "\nID=";
	id += strlen("\nID=");
	id += *id == '"';
	return pool_keep(&survey->contents->pool, xstrndup(id, strcspn(id, "\"\n")));
}

int provenance_add(struct contents *contents, struct error *err)
{
	struct survey survey = { .contents = contents };
	cleanup_vector node_list nodes = { 0 };
	contents_list(contents, &nodes);
	vector_each (node, &nodes)
		if ((*node)->type == ENTRY_FILE && (*node)->origin) {
			vector_push(&survey.files, *node);
			table_put(&survey.by_name, path_name((*node)->origin), *node);
		}
	survey.distribution = read_distribution(&survey);
	survey_conda(&survey);
	survey_dpkg(&survey);
	survey_rpm(&survey);
	int result = 0;
	vector_each (licence, &survey.licences)
		if (result == 0)
			result = add_licence(contents, licence, err);
	table_free(&survey.by_name);
	free(survey.files.items);
	free(survey.licences.items);
	return result;
}
