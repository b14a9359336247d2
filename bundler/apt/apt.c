#include "bundler/apt/apt.h"

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "runtime/cache/place.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Nothing of the host's apt applies: not its sources, its pins, its hooks or its packages. */
static const char fixed_settings[] =
	"Dir::Etc::main \"/dev/null\";\n"
	"Dir::Etc::parts \"/dev/null\";\n"
	"Dir::Etc::sourceparts \"/dev/null\";\n"
	"Dir::Etc::preferences \"/dev/null\";\n"
	"Dir::Etc::preferencesparts \"/dev/null\";\n"
	"Dir::Etc::trusted \"/dev/null\";\n"
	"Dir::State::status \"/dev/null\";\n"
	"Dir::Cache::srcpkgcache \"\";\n"
	"APT::Install-Recommends \"false\";\n"
	/* Each update is for one suite, and must leave the others' files alone. */
	"APT::Get::List-Cleanup \"false\";\n"
	/* apt's own user cannot enter root's cache. */
	"APT::Sandbox::User \"root\";\n"
	"Acquire::Languages \"none\";\n"
	"Acquire::GzipIndexes \"true\";\n"
	"Acquire::PDiffs \"false\";\n"
	"Acquire::ForceHash \"SHA256\";\n"
	"Acquire::AllowReleaseInfoChange \"true\";\n"
	"Acquire::Retries \"3\";\n";

static enum place_result make_downloads(void *context, const struct place *place, struct error *err)
{
	struct apt *apt = context;
	cleanup_free char *cache = path_folder(place->path);
	apt->folder = pool_keep(&apt->pool, path_join(cache, DOWNLOADS));
	if (make_folders(apt->folder, 0700) == 0)
		apt->lock_fd = apt_lock_downloads(apt->folder);
	if (apt->lock_fd >= 0)
		return PLACE_DONE;
	error_set_errno(err, errno, NO_CURE, "cannot write there");
	return PLACE_UNFIT;
}

int apt_lock_downloads(const char *folder)
{
	cleanup_free char *path = path_join(folder, "lock");
	int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK) {
		report("waiting for another holdall process that is fetching packages");
		flock(fd, LOCK_EX);
	}
	return fd;
}

static void append_line(void *context, char *line)
{
	byte_buffer_append(context, line, strlen(line));
	byte_buffer_append(context, "\n", 1);
}

/* Only the host's network and clock settings are kept. */
static int write_configuration(struct apt *apt, struct error *err)
{
	cleanup_vector byte_buffer text = { 0 };
	byte_buffer_append(&text, fixed_settings, strlen(fixed_settings));
	cleanup(tool_run_free) struct tool_run dump = { .visit = append_line, .context = &text };
	tool_run_add(&dump, "apt-config", "dump", "--no-empty", "Acquire::http", "Acquire::https",
		     "Acquire::ftp", "Acquire::Retries", "Acquire::ForceIPv4", "Acquire::ForceIPv6",
		     "Acquire::Check-Date", "Acquire::Check-Valid-Until");
	if (tool_run(&dump, err) < 0)
		return -1;
	if (dump.status != 0)
		return fail(err, cure("fix apt's configuration"),
			    "cannot read apt's configuration (%s)",
			    (char *)pool_keep(&apt->pool, tool_run_cause(&dump)));

	apt->configuration = pool_keep(&apt->pool, path_join(apt->folder, "apt.conf"));
	if (replace_file(apt->configuration, text.items, text.count, 0600) < 0)
		return fail_errno(err, cure("free some space, or set HOLDALL_CACHE"),
				  "cannot write %s", apt->configuration);
	return 0;
}

int apt_open(struct apt *apt, const string_list *mirrors, const string_list *keyrings,
	     struct error *err)
{
	*apt = (struct apt){ .mirrors = mirrors, .keyrings = keyrings, .lock_fd = -1 };
	if (cache_use_first_place(false, make_downloads, apt, err) < 0)
		return -1;
	return write_configuration(apt, err);
}

void apt_unlock(struct apt *apt)
{
	if (apt->folder)
		close_indirect(&apt->lock_fd);
}

void apt_close(struct apt *apt)
{
	apt_unlock(apt);
	free(apt->unreachable.items);
	pool_free(&apt->pool);
}

struct tool_run apt_new_run(const struct apt *apt, const char *tool)
{
	struct tool_run run = { .configuration = apt->configuration };
	tool_run_add(&run, tool);
	return run;
}
