/* Finds what must be added for a bundle to pass: it packs again in the scratch folder, and tests
 * that bundle, until one passes or nothing new is missing. */
#pragma once

#include "bundler/experiment/experiment.h"
#include "bundler/experiment/pack_command.h"

enum correction_state {
	CORRECTION_PASSES,
	CORRECTION_UNTRIED, /* `pack` has failed */
	CORRECTION_FAILS,
};

struct correction {
	enum correction_state state;
	need_list needs; /* of all rounds; those with no obstacle are in `additions` */
	string_list additions; /* as `pack` takes them in its folder */
	bool mounts; /* it needs --paths mount too */
	struct error failure; /* of `pack` */
	VECTOR(struct experiment *) trials;
	struct pool pool;
};

/* `request` is what `command` asks for. Free the correction even after a failure. */
int correction_find(struct correction *correction, const struct subject *subject,
		    const struct experiment *experiment, const struct pack_command *command,
		    const struct request *request, struct error *err);
void correction_free(struct correction *correction);
