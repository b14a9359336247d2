/* A vendor's program may lie elsewhere than where it was built for. This serves its files also at
 * the paths that it holds. */
#include "bundler/gather/by_mention/by_mention.h"

#include "bundler/packages/layout.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/system/host_paths.h"

#include <stdlib.h>
#include <string.h>

static const char *const usual_folders[] = { "bin",	"lib",	 "lib32", "lib64",
					     "libexec", "share", NULL };

struct state {
	size_t next_mention;
	struct table names; /* that are served */
};

static void serve_as(struct state *state, const struct source_path *path, const char *name,
		     struct wants *wants)
{
	if (text_equal(path->text, name) || !source_real(path))
		return;
	name = pool_copy(wants->pool, name);
	bool is_hosts = host_path_is(name, HOST_STATE | HOST_SETTING | HOST_DESKTOP_DATA);
	if (table_add(&state->names, name))
		vector_push(&wants->facts.directives,
			    (struct directive){ .kind = DIRECTIVE_SERVE_AS,
						.path = path,
						.text = name,
						.reach = is_hosts ? REACH_IF_HOST_LACKS :
								    REACH_ALWAYS });
}

/* A program that was built for /usr/local holds, say, /usr/local/share/app/icon.png. Then
 * PREFIX/share/app is served as /usr/local/share/app. `rest` points to "/share/app/icon.png". */
static void serve_where_sought(struct state *state, const struct source_path *prefix,
			       const char *held, const char *rest, struct wants *wants)
{
	const char *end = rest;
	cleanup_free char *name = NULL;
	do {
		end += 1 + strcspn(end + 1, "/");
		free(name);
		name = xstrndup(held, (size_t)(end - held));
	} while (*end && layout_is_common_folder(name));

	const struct source_path *path = source_join(prefix, name + (rest - held) + 1);
	if (!layout_is_common_folder(name)) {
		serve_as(state, path, name, wants);
		return;
	}
	/* It adds the rest of the path at run time. */
	cleanup_vector source_path_list children = { 0 };
	if (!text_after(rest, "/lib") || text_after(rest, "/libexec"))
		source_list(path, &children);
	vector_each (child, &children) {
		cleanup_free char *other = path_join(name, (*child)->name);
		if (!layout_is_common_folder(other) && layout_use(other) != USE_BY_OTHERS)
			serve_as(state, *child, other, wants);
	}
}

static void note_held_path(struct state *state, const struct source_path *prefix,
			   const struct mention *mention, struct wants *wants)
{
	cleanup_free char *held = path_normal(mention->text);
	if (path_under(held, prefix->text))
		return;
	for (const char *slash = held; slash; slash = strchr(slash + 1, '/'))
		if (slash != held && path_matches_any(slash + 1, usual_folders)) {
			serve_where_sought(state, prefix, held, slash, wants);
			return;
		}
	/* It holds only the prefix that it was built for, which is not where it lies now. */
	bool has_its_name = text_after(prefix->name, path_name(held)) ||
			    text_equal(mention->holder.place->name, path_name(held));
	if (has_its_name && path_depth(held) > 1 && !mention->path &&
	    !host_path_is(held, HOST_STATE | HOST_DEVICE))
		serve_as(state, prefix, held, wants);
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	for (; state->next_mention < so_far->facts.mentions.count; state->next_mention++) {
		const struct mention *mention = &so_far->facts.mentions.items[state->next_mention];
		if (mention->kind != MENTION_PATH || mention->holder_kind == HOLDER_LINK)
			continue;
		vector_each (folder, &so_far->facts.vendor_folders) {
			/* An AppDir has its prefix one level down. */
			const struct source_path *usr = source_join(*folder, "usr");
			if (source_under(mention->holder.place, *folder))
				note_held_path(state, source_is_folder(usr) ? usr : *folder,
					       mention, wants);
		}
	}
	return 0;
}

static void release(void *state)
{
	table_free(&((struct state *)state)->names);
}

const struct gatherer built_for_gatherer = { .state_size = sizeof(struct state),
					     .release = release,
					     .run = run };
