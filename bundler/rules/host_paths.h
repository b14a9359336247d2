/* The paths that belong to a host and not to a program. Each list ends with a null. */
#pragma once

/* Where the major distributions keep their trusted certificates, as one file. */
extern const char *const certificate_stores[];

/* Files and folders in which the host's version wins, even if a bundle has one. */
extern const char *const host_settings[];
