/* What there is to know of the layers of a root, beside their files. */
#pragma once

#include "common/base/memory.h"

/* How the layers are to be read. Each may be null. */
struct layer_options {
	const char *tag, *platform; /* that choose an image */
	const char *checked_folder; /* real; each archive in it is known to have the right hash */
};

/* How a container image wants to be started. */
struct image_settings {
	string_list entry_point, command;
	string_list variables; /* KEY=VALUE */
	string_list volumes;
	const char *working_folder, *user; /* may be empty */
};

/* A .deb or an .rpm that was unpacked into the root, and so is in no database yet. */
struct unpacked_package {
	const char *path; /* the real one, on the host */
	string_list files; /* absolute, as it names them; folders too */
	/* From a .deb's control archive; null for what it lacks. */
	char *control, *postinst;
	const char *passed_over; /* a program that its script runs to make files; or null */
};
typedef VECTOR(struct unpacked_package *) unpacked_package_list;
