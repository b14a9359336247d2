#include "bundler/rules/host_paths.h"

#include <stddef.h>

const char *const certificate_stores[] = {
	"/etc/ssl/certs/ca-certificates.crt", /* Debian, Ubuntu, Arch, Gentoo, NixOS */
	"/etc/pki/tls/certs/ca-bundle.crt", /* Fedora, RHEL */
	"/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
	"/etc/ssl/ca-bundle.pem", /* openSUSE */
	"/etc/ssl/cert.pem", /* Alpine */
	"/etc/pki/tls/cert.pem", /* OpenSSL's own default on Fedora */
	"/usr/lib/ssl/cert.pem", /* on Debian */
	"/usr/local/ssl/cert.pem", /* and as built from source */
	NULL,
};

const char *const host_settings[] = {
	"/etc/passwd",
	"/etc/group",
	"/etc/nsswitch.conf",
	"/etc/hosts",
	"/etc/hostname",
	"/etc/resolv.conf",
	"/etc/machine-id",
	"/etc/localtime",
	"/etc/timezone",
	"/usr/share/zoneinfo",
	"/etc/ssl/certs",
	"/etc/pki",
	"/usr/lib/ssl",
	"/usr/share/ca-certificates",
	"/etc/fonts",
	"/usr/share/fontconfig",
	"/usr/share/fonts",
	"/usr/local/share/fonts",
	NULL,
};
