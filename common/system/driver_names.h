/* Tells by their names the libraries that are never packed, and those that move only together. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CUDA_DRIVER "libcuda.so.1"
#define VERBS_LIBRARY "libibverbs.so.1"

enum driver_kind {
	DRIVER_CUDA = 1,
	DRIVER_OPENGL = 2,
	DRIVER_VULKAN = 4,
	DRIVER_OPENCL = 8,
	DRIVER_VIDEO = 16,
	DRIVER_SOUND = 32,
	DRIVER_INFINIBAND = 64,
	DRIVER_GPU_KINDS = 31,
	DRIVER_ALL = 127,
};

/* Such as "cuda", for one `enum driver_kind`. */
const char *driver_kind_name(uint32_t kind);
/* The `enum driver_kind` of a name or path that looks like a driver's, or 0. Among a host's drivers
 * that is enough; a user's own library may have such a name too. */
uint32_t driver_kind_of(const char *path);
/* Whether only a driver would have this name. */
bool driver_name_is_certain(const char *path);
/* Whether it is a symbol by which a neutral loader, such as libvulkan, enters a driver. */
bool is_driver_entry_point(const char *symbol);
/* NVIDIA's driver is dozens of libraries of one version that open each other by name. */
bool is_nvidia_driver(const char *name);
/* A plug-in of ALSA, or a module that one loads. Unlike a driver, it is packed if it is asked for.
 */
bool is_sound_module(const char *path);
/* These three have the kind DRIVER_INFINIBAND, but are packed if something links them. */
/* One of rdma-core's libraries, which must be of one release. */
bool is_verbs_library(const char *name);
/* What libibverbs opens for one kind of adapter. */
bool is_verbs_provider(const char *name);
/* Another library that a cluster installs for NCCL, NVSHMEM or UCX. */
bool is_fabric_plugin(const char *name);
/* The CUDA toolkit's libraries for linking against. They carry the real sonames and do nothing. */
bool is_link_stub(const char *path);
/* The libraries of glibc, without its loader. The list ends with a null. */
extern const char *const glibc_parts[];
