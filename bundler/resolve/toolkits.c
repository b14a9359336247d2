#include "bundler/resolve/toolkits.h"

#include "common/base/path.h"
#include "common/base/text.h"

bool is_toolkit_library(const char *name)
{
	static const char *const cuda[] = {
		"libcudart.so*",    "libcublas*.so*",	   "libnvblas.so*",    "libcudnn*.so*",
		"libcufft*.so*",    "libcufile*.so*",	   "libcupti.so*",     "libcurand.so*",
		"libcusolver*.so*", "libcusparse*.so*",	   "libcutensor*.so*", "libcudss*.so*",
		"libnccl.so*",	    "libnpp[cis]*.so*",	   "libnvJitLink.so*", "libnvfatbin.so*",
		"libnvjpeg*.so*",   "libnvperf_*.so*",	   "libnvrtc*.so*",    "libnvvm.so*",
		"libnvinfer*.so*",  "libnvonnxparser.so*", "libnvshmem*.so*",  NULL
	};
	static const char *const rocm[] = {
		"libamdhip64.so*",   "libamd_comgr.so*",  "libhsa-*.so*",
		"libMIOpen.so*",     "librccl.so*",	  "libhipblas*.so*",
		"libhipfft*.so*",    "libhiprand.so*",	  "libhiprtc*.so*",
		"libhipsolver.so*",  "libhipsparse*.so*", "librocblas.so*",
		"librocfft*.so*",    "librocrand.so*",	  "librocsolver.so*",
		"librocsparse.so*",  "librocm[-_]*.so*",  "librocprofiler*.so*",
		"libroctracer*.so*", "libroctx*.so*",	  NULL
	};
	return path_matches_any(name, cuda) || path_matches_any(name, rocm);
}

void toolkits_note_library(struct resolver *resolver, const struct source_path *path)
{
	/* NCCL, cuDNN or CUPTI alone is often installed to go with the host's toolkit. */
	static const char *const cores[] = { "libcudart.so*", "libcublas.so*",	 "libcublasLt.so*",
					     "libnvrtc.so*",  "libamdhip64.so*", NULL };
	if (path_matches_any(path->name, cores))
		vector_push(&resolver->toolkit_cores, source_real(path));
}

static const struct source_path *vendor_folder_of(const struct resolver *resolver,
						  const struct source_path *real)
{
	vector_each (folder, &resolver->vendor_folders)
		if (source_under(real, *folder))
			return *folder;
	return NULL;
}

static const struct source_path *folder_with_toolkit(const struct resolver *resolver)
{
	vector_each (core, &resolver->toolkit_cores) {
		const struct source_path *folder = vendor_folder_of(resolver, *core);
		if (folder)
			return folder;
	}
	return NULL;
}

static bool is_in_first_folder(const struct resolver *resolver, const struct source_path *path)
{
	vector_each (folder, &resolver->first_folders)
		if (source_real(path->folder) == *folder || source_real(path)->folder == *folder)
			return true;
	return false;
}

const struct source_path *toolkits_rival_of(const struct resolver *resolver,
					    const struct source_path *path)
{
	if (resolver->toolkit_cores.count == 0 || !is_toolkit_library(path->name))
		return NULL;
	const struct source_path *real = source_real(path);
	if (!real || vendor_folder_of(resolver, real) || is_in_first_folder(resolver, path))
		return NULL;
	return folder_with_toolkit(resolver);
}

bool toolkits_is_hosts_folder(const struct resolver *resolver, const struct source_path *real)
{
	static const char *const places[] = { "/usr/local/cuda*", "/usr/lib/cuda", "/opt/cuda",
					      "/opt/rocm*", NULL };
	return path_matches_any(real->text, places) && folder_with_toolkit(resolver) &&
	       !vendor_folder_of(resolver, real);
}
