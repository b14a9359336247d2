/* What init tells the supervisor about a run. Each note has a subject, which is mostly a path. A
 * relative one starts at the program's first folder, where that is its private home. */
#pragma once

enum note_kind {
	/* Denials, for --explain. Only the supervisor can tell whether the host has the path. */
	NOTE_READ,
	NOTE_WRITE, /* to a file that must exist */
	NOTE_CREATE, /* the same, or to a new one */
	NOTE_MAKE, /* a name that must not exist */
	NOTE_REMOVE,
	NOTE_CONNECT,
	NOTE_NETWORK, /* the subject is an address */
	NOTE_DRIVER, /* the subject is a library's name */

	/* Files that go with the private folders. */
	NOTE_LOST_OUTPUT,
	NOTE_LOST_SETTING,
	NOTE_LOST_TEMPORARY,
	NOTE_LOST_SHARED_MEMORY,
};
