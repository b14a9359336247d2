/* The host's name services: LDAP, SSSD, systemd, mDNS. Their modules are built for the host's
 * libc and must never be loaded into the bundle's, so the host's getent is asked instead. */
#pragma once

enum name_database { PASSWD, GROUP, HOSTS };

/* Keeps the host's modules out of this process. Call it before any lookup. */
void name_services_prepare(void);

/* Runs `getent QUERY KEY` if the host has more for that database than files and DNS. Returns its
 * output, for the caller to free, or null. It keeps errno. */
char *name_services_ask_host(enum name_database database, const char *query, const char *key);
