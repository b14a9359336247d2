/* The time zone that TZ names, which glibc opens out of our sight. It reads the file only when TZ
 * has changed, so at each change it is made to do that early, with TZDIR set meanwhile. */
#define WRAPPER_GROUP "time-zones"
#include "runtime/redirect/lock.h"
#include "runtime/redirect/serve.h"
#include "runtime/redirect/temporary_variable.h"
#include "runtime/redirect/tree.h"
#include "runtime/redirect/wrapper.h"

#include <string.h>
#include <time.h>

#define DEFAULT_FOLDER "/usr/share/zoneinfo"

static struct {
	int lock;
	bool is_set;
	char zone[NAME_MAX + 1];
} last;

static void load_packed_zone(const char *zone)
{
	const char *folder = environment_value("TZDIR");
	char memory[2 * USUAL_PATH_SIZE];
	struct buffer path = BUFFER_IN(memory);
	buffer_add(&path, folder && *folder ? folder : DEFAULT_FOLDER);
	buffer_add(&path, "/");
	buffer_add(&path, zone);
	struct path_request request = request_to(USE_READS, path.text);
	SERVE(&request);
	size_t length = strlen(request.served), name_length = strlen("/") + strlen(zone);
	if (request.served == path.text || length <= name_length ||
	    strcmp(request.served + length - strlen(zone), zone) != 0)
		return;
	buffer_cut(&path, 0);
	buffer_add_part(&path, request.served, length - name_length);
	if (!path.is_full && temporary_variable_set("TZDIR", path.text, false)) {
		LIBC(tzset)();
		temporary_variable_unset();
	}
}

/* Some functions read TZ at each call, and the others only if none has yet. */
static void follow_zone(bool is_read_again)
{
	if (!is_read_again && __atomic_load_n(&last.is_set, __ATOMIC_ACQUIRE))
		return;
	const char *zone = environment_value("TZ");
	if (!zone)
		zone = "";
	zone += zone[0] == ':';
	if (strlen(zone) >= sizeof last.zone || (last.is_set && strcmp(zone, last.zone) == 0))
		return;
	int saved = errno;
	lock_take(&last.lock);
	if (zone[0] && zone[0] != '/')
		load_packed_zone(zone);
	memmove(last.zone, zone, strlen(zone) + 1);
	__atomic_store_n(&last.is_set, true, __ATOMIC_RELEASE);
	lock_release(&last.lock);
	errno = saved;
}

/* On i386 some results take two words. */
#define TIME_FUNCTION(name, is_read_again)                                   \
	EXPORT(long long, name, word a1, word a2, word a3, word a4, word a5) \
	{                                                                    \
		follow_zone(is_read_again);                                  \
		return NEXT(name)(a1, a2, a3, a4, a5);                       \
	}

/* clang-format off */
TIME_FUNCTION(tzset, true)
TIME_FUNCTION(localtime, true)
TIME_FUNCTION(ctime, true)
TIME_FUNCTION(mktime, true)
TIME_FUNCTION(timelocal, true)
TIME_FUNCTION(strftime, true)
TIME_FUNCTION(strftime_l, true)
TIME_FUNCTION(__strftime_l, true)
TIME_FUNCTION(wcsftime, true)
TIME_FUNCTION(wcsftime_l, true)
TIME_FUNCTION(__wcsftime_l, true)
TIME_FUNCTION(localtime_r, false)
TIME_FUNCTION(ctime_r, false)
TIME_FUNCTION(gmtime, false)
TIME_FUNCTION(gmtime_r, false)
TIME_FUNCTION(timegm, false)
#ifdef __i386__
TIME_FUNCTION(__localtime64, true)
TIME_FUNCTION(__ctime64, true)
TIME_FUNCTION(__mktime64, true)
TIME_FUNCTION(__localtime64_r, false)
TIME_FUNCTION(__ctime64_r, false)
TIME_FUNCTION(__gmtime64, false)
TIME_FUNCTION(__gmtime64_r, false)
TIME_FUNCTION(__timegm64, false)
#endif
/* clang-format on */
