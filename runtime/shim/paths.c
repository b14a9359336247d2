#include "runtime/shim/paths.h"

#include "common/system/machines.h"
#include "runtime/state/host_key.h"
#include "runtime/state/override_mark.h"

#include <asm/resource.h>
#include <asm/stat.h>
#include <linux/fcntl.h>
#include <linux/utsname.h>

/* musl keeps a pointer into these strings, so they are never reused. Untouched pages are free,
 * and the kernel limits each of the caller's two variables to 128 KiB. */
static char arena[512 * 1024];
static size_t arena_used;

static void add_character(char character)
{
	if (arena_used == sizeof arena)
		die(shim_settings.root,
		    "the library path is too long; use a shorter HOLDALL_CACHE");
	arena[arena_used++] = character;
}

/* Adds `text` up to `end` or its own end, and returns what follows. */
static const char *add_until(const char *text, char end)
{
	while (*text && *text != end)
		add_character(*text++);
	return *text ? text + 1 : text;
}

static const char *begin(const char *text)
{
	const char *start = arena + arena_used;
	add_until(text, '\0');
	return start;
}

/* Each element of a list is followed by a colon; the last colon becomes the string's end. */
static const char *end_list(const char *start)
{
	if (arena[arena_used - 1] == ':')
		arena_used--;
	add_character('\0');
	return start;
}

static void add_tree_list(const char *list)
{
	while (*list) {
		add_until(shim_settings.root, '\0');
		list = add_until(list, ':');
		add_character(':');
	}
}

const char *after_prefix(const char *text, const char *prefix)
{
	for (; *prefix; text++, prefix++)
		if (*text != *prefix)
			return NULL;
	return text;
}

/* The strings of shim_settings.text, in their order. */
enum setting { SETTING_LOADER, SETTING_LIBRARY_FOLDERS, SETTING_PRELOADS };

static const char *setting(enum setting wanted)
{
	const char *text = shim_settings.text;
	for (enum setting at = SETTING_LOADER; at < wanted; text++)
		if (*text == '\0')
			at++;
	return text;
}

const char *path_in_tree(const char *relative)
{
	const char *path = begin(shim_settings.root);
	add_until(relative, '\0');
	add_character('\0');
	return path;
}

/* A wrapper inside the bundle may name the bundle's own folders, and means them to come first. */
static void add_callers_folders_in_tree(const char *list)
{
	while (*list) {
		size_t start = arena_used;
		const char *rest = after_prefix(list, shim_settings.root);
		list = add_until(list, ':');
		add_character(':');
		if (!rest || *rest != '/')
			arena_used = start;
	}
}

enum { MAX_SETS = 16, MAX_FORCED = 10 };

/* This host's folder beside the tree; null if nothing comes from the host. */
static const char *host_folder;
/* The sets of the host's libraries: that of the drivers, and one for each of the caller's preloads.
 */
static const char *sets[MAX_SETS];
static size_t set_count;

static const char *join(const char *folder, const char *name)
{
	const char *path = begin(folder);
	add_character('/');
	add_until(name, '\0');
	add_character('\0');
	return path;
}

static const char *find_override_set(const char *drivers)
{
	struct {
		uint64_t soft, hard;
	} limit = { 0 };
	SYSTEM_CALL(prlimit64, 0, RLIMIT_LOCKS, NULL, &limit);
	if (limit.soft >> 32 == OVERRIDE_MARK) {
		const char *path = begin(drivers);
		add_until("/" OVERRIDE_SET_PREFIX, '\0');
		for (int shift = 28; shift >= 0; shift -= 4)
			add_character("0123456789abcdef"[(uint32_t)limit.soft >> shift & 15]);
		add_character('\0');
		return path;
	}
	/* An earlier `holdall run` sets no mark. Only the names of its sets start like the link's.
	 */
	static char name[64];
	SYSTEM_CALL(readlinkat, AT_FDCWD, join(drivers, HOST_OVERRIDES), name, sizeof name - 1);
	return after_prefix(name, HOST_OVERRIDES) ? join(drivers, name) : NULL;
}

static bool exists(const char *path)
{
	return SYSTEM_CALL(faccessat, AT_FDCWD, path, 0) == 0;
}

static void add_set(const char *path)
{
	if (path && set_count < MAX_SETS)
		sets[set_count++] = path;
}

static void find_preload_sets(const char *list)
{
	const char *folder = join(host_folder, HOST_PRELOADS MACHINE_NAME);
	for (; *list; list += *list != '\0') {
		size_t start = arena_used;
		while (*list && *list != ':' && *list != ' ')
			add_character(*list++);
		add_character('\0');
		char key[HOST_KEY_SIZE];
		preload_key_make(key, arena + start);
		arena_used = start;
		const char *set = join(folder, key);
		if (exists(set))
			add_set(set);
		else
			arena_used = start;
	}
}

void paths_find_host_folders(const char *callers_preloads)
{
	if (!(shim_settings.flags & SHIM_HOST_LIBRARIES) && !callers_preloads)
		return;
	static struct new_utsname system;
#ifdef __NR_fstatat64
	static struct stat64 root;
	SYSTEM_CALL(fstatat64, AT_FDCWD, "/", &root);
#else
	static struct stat root;
	SYSTEM_CALL(newfstatat, AT_FDCWD, "/", &root);
#endif
	SYSTEM_CALL(uname, &system);
	char key[HOST_KEY_SIZE];
	host_key_make(key, system.nodename, (uint32_t)root.st_dev, (uint32_t)root.st_ino);
	host_folder = join(path_in_tree("/" TREE_HOSTS), key);
	if (shim_settings.flags & SHIM_DRIVERS)
		add_set(find_override_set(join(host_folder, HOST_DRIVERS)));
	if (callers_preloads)
		find_preload_sets(callers_preloads);
}

static const char *find_in_set(const char *set, const char *name)
{
	const char *path = join(set, name);
	return exists(path) ? path : NULL;
}

const char *loader_path(void)
{
	for (size_t i = 0; i < set_count; i++) {
		const char *hosts = find_in_set(sets[i], OVERRIDES_LOADER);
		if (hosts)
			return hosts;
	}
	return path_in_tree(setting(SETTING_LOADER));
}

static void add_list(const char *list)
{
	if (list && *list) {
		add_until(list, '\0');
		add_character(':');
	}
}

/* The CUDA toolkit's link stubs would hide the host's driver. */
static void add_callers_folders_but_stubs(const char *list)
{
	while (*list) {
		size_t start = arena_used;
		list = add_until(list, ':');
		add_character(':');
		add_character('\0');
		arena_used--;
		for (size_t at = start; at < arena_used; at++)
			if (after_prefix(arena + at, "/stubs:") ||
			    after_prefix(arena + at, "/stubs/:"))
				arena_used = start;
	}
}

/* The caller's folders follow the bundle's and are not dropped: profilers inject through them. */
const char *library_path_variable(const char *callers)
{
	const char *variable = begin("LD_LIBRARY_PATH=");
	for (size_t i = 0; i < set_count; i++)
		add_list(sets[i]);
	add_callers_folders_in_tree(callers ? callers : "");
	add_tree_list(setting(SETTING_LIBRARY_FOLDERS));
	if (shim_settings.flags & SHIM_DRIVERS)
		add_callers_folders_but_stubs(callers ? callers : "");
	else
		add_list(callers);
	for (size_t i = 0; i < set_count; i++) {
		add_until(sets[i], '\0');
		add_until("/" OVERRIDES_LAST ":", '\0');
	}
	if (shim_settings.flags & SHIM_HOST_LIBRARIES) {
		add_until(host_folder, '\0');
		add_until("/" MACHINE_NAME ":", '\0');
	}
	return end_list(variable);
}

const char *preload_variable(const char *callers)
{
	const char *forced[MAX_SETS * MAX_FORCED];
	size_t count = 0;
	for (size_t i = 0; i < set_count; i++)
		for (char name[] = "0"; name[0] < '0' + MAX_FORCED; name[0]++) {
			forced[count] = find_in_set(sets[i], name);
			if (!forced[count])
				break;
			count++;
		}
	const char *own = setting(SETTING_PRELOADS);
	if ((shim_settings.flags & SHIM_PRELOAD_ONLY_FOR_ROOT) && SYSTEM_CALL(geteuid, 0) != 0)
		own = "";
	if (!*own && !count)
		return NULL;
	const char *variable = begin("LD_PRELOAD=");
	/* A profiler that wraps dlopen must be the first to see the call, as it is natively. */
	add_list(callers);
	add_tree_list(own);
	for (size_t i = 0; i < count; i++)
		add_list(forced[i]);
	return end_list(variable);
}
