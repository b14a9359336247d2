/* GLib's own g_auto and g_autoptr do not compile where `cleanup` is a macro. */
#pragma once

#include <glib.h>

static inline void release_key_file(GKeyFile **file)
{
	g_key_file_unref(*file);
}

static inline void release_strings(char ***strings)
{
	g_strfreev(*strings);
}
