/* Host names that neither /etc/hosts nor DNS knows. */
#define WRAPPER_GROUP "names"
#include "runtime/redirect/kernel.h"
#include "runtime/redirect/name_services.h"
#include "runtime/redirect/wrapper.h"

#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Lines that each start with an address, for the caller to free; or null. */
static char *other_addresses(const char *name, const char *query)
{
	if (!name)
		return NULL;
	/* This name means the loopback, with or without a file that says so. */
	if (strcasecmp(name, "localhost") == 0 && !path_can_be_read("/etc/hosts"))
		return strdup("127.0.0.1\n::1\n");
	return name_services_ask_host(HOSTS, query, name);
}

static const char *take_address(char **lines)
{
	char *line = LIBC(strsep)(lines, "\n");
	return line && *line ? LIBC(strsep)(&line, " \t") : NULL;
}

EXPORT(int, getaddrinfo, const char *name, const char *service, const struct addrinfo *hints,
       struct addrinfo **result)
{
	name_services_prepare();
	int failure = NEXT(getaddrinfo)(name, service, hints, result);
	bool is_unknown = failure == EAI_NONAME || failure == EAI_AGAIN || failure == EAI_NODATA ||
			  failure == EAI_SYSTEM;
	if (!is_unknown || (hints && (hints->ai_flags & AI_NUMERICHOST)))
		return failure;

	struct addrinfo numeric = hints ? *hints : (struct addrinfo){ 0 };
	numeric.ai_flags = (numeric.ai_flags | AI_NUMERICHOST) & ~AI_ADDRCONFIG;
	char *answer = other_addresses(name, "ahosts"), *lines = answer;
	for (const char *address; failure && (address = take_address(&lines));)
		if (NEXT(getaddrinfo)(address, service, &numeric, result) == 0)
			failure = 0;
	free(answer);
	return failure;
}

EXPORT(struct hostent *, gethostbyname, const char *name)
{
	name_services_prepare();
	struct hostent *host = NEXT(gethostbyname)(name);
	if (host)
		return host;
	char *answer = other_addresses(name, "ahostsv4"), *lines = answer;
	const char *address = take_address(&lines);
	if (address)
		host = NEXT(gethostbyname)(address);
	free(answer);
	return host;
}
