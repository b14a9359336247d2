/* How the redirect library takes the place of libc functions. docs/paths.md tells what for.
 *
 * The library has to load under any glibc or musl, so it asks for no symbol version and imports
 * only plain old functions; it reaches the others with LIBC. A wrapper may be called before any
 * constructor, in the child of a vfork or in a signal handler on a small stack. So serving a path
 * never allocates or locks, and none of common/base can be used here.
 *
 * A file of wrappers defines WRAPPER_GROUP. Each group is a section, by which the packer finds the
 * wrappers that a bundle does not need. */
#pragma once

#include "runtime/redirect/symbols.h"

#include <errno.h>

/* Any argument or result of a wrapped function fits this. */
typedef unsigned long word;

/* Starts the definition of wrap_ID. Its own name spares it the headers' idea of the function. */
#define WRAPPER(result, id, ...) \
	__attribute__((section("wrappers." WRAPPER_GROUP))) static result wrap_##id(__VA_ARGS__)

#define ALIAS_OF(id) __attribute__((alias("wrap_" #id), visibility("default")))
#define EXPORT_AS(id, name) extern __typeof__(wrap_##id) export_##id __asm__(#name) ALIAS_OF(id)

/* Starts the definition of a function that has behaved alike in all of its versions. */
#define EXPORT(result, name, ...)           \
	WRAPPER(result, name, __VA_ARGS__); \
	EXPORT_AS(name, name);              \
	WRAPPER(result, name, __VA_ARGS__)

/* The definition that such a wrapper hides. */
#define NEXT(name) NEXT_AS(__typeof__(&wrap_##name), #name, NULL)

/* The macros below take a macro DEFINE(ID, NAME, VERSION, ...), which defines wrap_ID with WRAPPER
 * and calls NEXT_AS(TYPE, NAME, VERSION). They give it the rest of their arguments. */

/* For a function that has behaved alike in all of its versions. */
#define ANY_VERSION(define, name, ...) define(name, #name, NULL, __VA_ARGS__) EXPORT_AS(name, name);

#define ONE_VERSION(define, name, suffix, at, version, ...)                                 \
	define(name##suffix, #name, "GLIBC_" version,                                       \
	       __VA_ARGS__) extern __typeof__(wrap_##name##suffix) versioned_##name##suffix \
		ALIAS_OF(name##suffix);                                                     \
	__asm__(".symver versioned_" #name #suffix ", " #name at "GLIBC_" version);

/* For a function whose versions differ: one wrapper for each version in which any such function
 * changed, which calls that very version. The last is also what dlsym and musl find. The versions
 * must be those in make/redirect.mk. */
#if defined(__x86_64__)
#define EACH_VERSION(define, name, ...)                           \
	ONE_VERSION(define, name, _v1, "@", "2.2.5", __VA_ARGS__) \
	ONE_VERSION(define, name, _v2, "@", "2.3", __VA_ARGS__)   \
	ONE_VERSION(define, name, _v3, "@", "2.3.3", __VA_ARGS__) \
	ONE_VERSION(define, name, _v4, "@", "2.15", __VA_ARGS__)  \
	ONE_VERSION(define, name, _v5, "@@", "2.27", __VA_ARGS__)
#elif defined(__i386__)
#define EACH_VERSION(define, name, ...)                           \
	ONE_VERSION(define, name, _v1, "@", "2.0", __VA_ARGS__)   \
	ONE_VERSION(define, name, _v2, "@", "2.1", __VA_ARGS__)   \
	ONE_VERSION(define, name, _v3, "@", "2.2", __VA_ARGS__)   \
	ONE_VERSION(define, name, _v4, "@", "2.3", __VA_ARGS__)   \
	ONE_VERSION(define, name, _v5, "@", "2.3.3", __VA_ARGS__) \
	ONE_VERSION(define, name, _v6, "@", "2.15", __VA_ARGS__)  \
	ONE_VERSION(define, name, _v7, "@", "2.27", __VA_ARGS__)  \
	ONE_VERSION(define, name, _v8, "@@", "2.34", __VA_ARGS__)
#else
#define EACH_VERSION(define, name, ...)                          \
	ONE_VERSION(define, name, _v1, "@", "2.17", __VA_ARGS__) \
	ONE_VERSION(define, name, _v2, "@@", "2.27", __VA_ARGS__)
#endif

/* Some functions have several versions only on i386. Where the older ones have other structures or
 * results, only `version` is wrapped, and their callers go straight to the libc. */
#ifdef __i386__
#define EACH_I386_VERSION EACH_VERSION
#define I386_VERSION(version, define, name, ...) \
	ONE_VERSION(define, name, _v1, "@@", version, __VA_ARGS__)
#else
#define EACH_I386_VERSION ANY_VERSION
#define I386_VERSION(version, ...) ANY_VERSION(__VA_ARGS__)
#endif
