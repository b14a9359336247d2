/* Listings of folders. Where the bundle has a part of one of the host's folders, the host's names
 * are followed by those that only the bundle has. */
#pragma once

#include <dirent.h>

/* As opendir, readdir, readdir64 and closedir are to the program. */
DIR *listing_open(int dir_fd, const char *path);
void *listing_read(DIR *stream);
void *listing_read64(DIR *stream);
int listing_close(DIR *stream);
