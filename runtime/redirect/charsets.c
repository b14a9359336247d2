#define WRAPPER_GROUP "charsets"
#include "runtime/redirect/charsets.h"

#include "runtime/redirect/table.h"
#include "runtime/redirect/temporary_variable.h"
#include "runtime/redirect/tree.h"
#include "runtime/redirect/wrapper.h"

#include <iconv.h>
#include <limits.h>

__attribute__((noinline)) static void read_list(void)
{
	char memory[PATH_MAX];
	struct buffer folder = BUFFER_IN(memory);
	if (!tree_add_setting_path(REDIRECT_CHARSETS MACHINE_NAME, &folder) ||
	    libc_is_the_hosts() || !temporary_variable_set("GCONV_PATH", folder.text, true))
		return;
	iconv_t converter = LIBC(iconv_open)("UTF-8", "WCHAR_T");
	temporary_variable_unset();
	if (converter != (iconv_t)-1)
		LIBC(iconv_close)(converter);
}

void charsets_introduce(void)
{
	static bool is_done;
	if (__atomic_load_n(&is_done, __ATOMIC_ACQUIRE))
		return;
	int saved = errno;
	read_list();
	errno = saved;
	__atomic_store_n(&is_done, true, __ATOMIC_RELEASE);
}

EXPORT(iconv_t, iconv_open, const char *to, const char *from)
{
	charsets_introduce();
	return NEXT(iconv_open)(to, from);
}

/* The iconv program calls this instead. Its arguments differ between versions. */
EXPORT(int, __gconv_open, void *first, void *second, void *third, void *fourth)
{
	charsets_introduce();
	return NEXT(__gconv_open)(first, second, third, fourth);
}
