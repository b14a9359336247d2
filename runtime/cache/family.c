#include "runtime/cache/family.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/format/layout.h"
#include "runtime/cache/collect.h"
#include "runtime/cache/place.h"
#include "runtime/cache/tree_state.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LAST_RUN "last-run"

static char *last_run_path(const struct site *site, const char *tree_name)
{
	return xformat("%s/" CACHE_HOSTS "/%s/" LAST_RUN, site->place, tree_name);
}

static bool join(const struct site *site, const char *lender_name)
{
	cleanup_free char *theirs = last_run_path(site, lender_name);
	cleanup_free char *own = last_run_path(site, site->name.text);
	create_with_text_at(AT_FDCWD, theirs, lender_name);
	if (site_style(site).accessed)
		spare_from_cleaners_at(AT_FDCWD, theirs);
	unlink(own);
	return site_make_hosts_folder(site) == 0 && link(theirs, own) == 0;
}

struct lender family_find_lender(const struct site *site)
{
	const struct manifest *manifest = &site->bundle->manifest;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector tree_list trees = { 0 };
	cache_list_trees(site->place, &pool, &trees);
	struct lender best = NO_LENDER;
	const struct tree_info *best_tree = NULL;
	vector_each (tree, &trees) {
		struct lender lender = lender_open(tree->root);
		/* Lending moves the files' change times, which outdates the lender's list. */
		if (!lender_is_newer(&lender, &best) ||
		    lender_common_size(&lender, manifest) < LEAST_LOAN) {
			lender_close(&lender);
			continue;
		}
		lender_close(&best);
		best = lender;
		best_tree = tree;
	}
	if (!best_tree || !join(site, best_tree->name)) {
		lender_close(&best);
		return best;
	}
	debug("reusing small files from %s", best_tree->root);
	best.may_have_lost_data = !tree_state_vouches_for_data(best.dir_fd);
	return best;
}

bool family_allows_start(const struct site *site, int dir_fd)
{
	cleanup_free char *name =
		read_text_at(dir_fd, TREE_HOSTS "/" LAST_RUN, sizeof site->name.text);
	/* In a read-only cache, no member can have written. */
	return !name || text_equal(name, site->name.text) ||
	       faccessat(dir_fd, TREE_HOSTS "/" LAST_RUN, W_OK, 0) < 0;
}

void family_note_start(const struct site *site, int dir_fd)
{
	cleanup_fd int fd = openat(dir_fd, TREE_HOSTS "/" LAST_RUN, O_WRONLY | O_TRUNC | O_CLOEXEC);
	write_exactly(fd, site->name.text, strlen(site->name.text), 0);
}
