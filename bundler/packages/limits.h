/* The most that something optional may add to a bundle, in installed bytes. */
#pragma once

enum {
	LIMIT_ON_WEAK_EVIDENCE = 8 << 20,
	LIMIT_ON_RECOMMENDED = 96 << 20,
	LIMIT_ON_PLUG_INS = 256 << 20,
};
