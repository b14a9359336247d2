/* The keys of a retired release have expired, and apt refuses a signature by such a key.
 *
 * So for those releases apt runs holdall in the place of gpgv. It runs the real gpgv and passes on
 * its verdict, but calls a signature good if the key's expiry is all that is wrong with it. */
#pragma once

/* holdall acts as gpgv if this variable is set. Only apt's environment has it. */
#define GPGV_MODE "HOLDALL_AS_GPGV"

/* Takes gpgv's arguments, and returns its exit status. */
int gpgv_accept_expired_keys(int argc, char **argv);
