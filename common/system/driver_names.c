#include "common/system/driver_names.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <fnmatch.h>
#include <string.h>

/* Whole names: libcudart and libnvvm are the toolkit's. */
static const char *const nvidia[] = { "libcuda.so*",	 "libcudadebugger.so*",
				      "libnvidia-*.so*", "libnvcuvid.so*",
				      "libnvoptix.so*",	 "lib*_nvidia.so*",
				      "libdxcore.so",	 NULL };

/* What JetPack installs with the kernel. */
static const char *const jetson[] = {
	"libnvrm_*.so",	   "libnvos.so",	"libnvsocsys.so",
	"libnvtegrahv.so", "libnvsci*.so*",	"libnvcucompat.so",
	"libnvcudla.so",   "libnvcuextend.so",	"libcuda_instrumentation.so*",
	"libnvdla_*.so",   "libnvbufsurf*.so*", "libnvbuf_*.so*",
	"libnvargus*.so",  "libnvmedia*.so",	NULL
};

const char *const glibc_parts[] = { "libc.so.6",
				    "libm.so.6",
				    "libpthread.so.0",
				    "libdl.so.2",
				    "librt.so.1",
				    "libutil.so.1",
				    "libresolv.so.2",
				    "libanl.so.1",
				    "libmvec.so.1",
				    "libnsl.so.1",
				    "libnss_files.so.2",
				    "libnss_dns.so.2",
				    "libBrokenLocale.so.1",
				    NULL };

bool is_nvidia_driver(const char *name)
{
	/* A host has thousands of names, and few get as far as the patterns. */
	return (strstr(name, "nv") || strstr(name, "cuda") || strstr(name, "dxcore")) &&
	       (path_matches_any(name, nvidia) || path_matches_any(name, jetson));
}

bool is_verbs_library(const char *name)
{
	static const char *const names[] = { "libibverbs.so*",
					     "librdmacm.so*",
					     "libmlx[45].so*",
					     "libefa.so*",
					     "libmana.so*",
					     "libhns.so*",
					     NULL };
	return path_matches_any(name, names);
}

bool is_verbs_provider(const char *name)
{
	return fnmatch("lib*-rdmav[0-9]*.so", name, 0) == 0;
}

bool is_fabric_plugin(const char *name)
{
	static const char *const names[] = { "libgdrapi.so*",
					     "libnccl-*.so*",
					     "librccl-net*.so*",
					     "libdoca_common.so*",
					     "libdoca_gpunetio.so*",
					     "libdoca_verbs.so*",
					     NULL };
	return path_matches_any(name, names);
}

uint32_t driver_kind_of(const char *path)
{
	static const struct {
		const char *pattern;
		uint32_t kind;
	} drivers[] = {
		{ "libGLX_*.so*", DRIVER_OPENGL },
		{ "libEGL_*.so*", DRIVER_OPENGL },
		{ "*_dri.so", DRIVER_OPENGL },
		{ "*_gbm.so", DRIVER_OPENGL },
		{ "libgallium*.so", DRIVER_OPENGL },
		{ "libvulkan_*.so", DRIVER_VULKAN },
		{ "libVkLayer_MESA_*.so", DRIVER_VULKAN },
		{ "libpocl*.so*", DRIVER_OPENCL },
		{ "lib[MR]*OpenCL.so*", DRIVER_OPENCL },
		{ "libigdrcl.so", DRIVER_OPENCL },
		{ "libze_intel_*.so*", DRIVER_OPENCL },
		{ "libamdocl64.so*", DRIVER_OPENCL },
		{ "*_drv_video.so", DRIVER_VIDEO },
		{ "libvdpau_*.so*", DRIVER_VIDEO },
	};
	const char *name = path_name(path);
	for (size_t i = 0; i < COUNT(drivers); i++)
		if (fnmatch(drivers[i].pattern, name, 0) == 0)
			return drivers[i].kind;
	if (is_verbs_library(name) || is_verbs_provider(name) || is_fabric_plugin(name))
		return DRIVER_INFINIBAND;
	return is_nvidia_driver(name) ? DRIVER_CUDA : 0;
}

bool driver_name_is_certain(const char *path)
{
	static const char *const names[] = {
		"libcuda.so*", "libcudadebugger.so*", "libnvcuvid.so*", "libnvoptix.so*",
		"libdxcore.so", "libnvidia-ml.so*", "libnvidia-cfg.so*", "libnvidia-nvvm*.so*",
		"libnvidia-ptxjitcompiler.so*", "libnvidia-fatbinaryloader.so*",
		"libnvidia-opencl.so*", "libnvidia-encode.so*", "libnvidia-opticalflow.so*",
		"libnvidia-fbc.so*", "libnvidia-ngx.so*", "libnvidia-allocator.so*",
		"libnvidia-api.so*", "libnvidia-egl-*.so*",
		/* NVIDIA's other parts are known by the driver's version, such as 580.65. */
		"libnvidia-*.so.[1-9][0-9][0-9].*", "lib*_nvidia.so.[1-9][0-9][0-9].*",
		"libGLX_nvidia.so*", "libEGL_nvidia.so*", "libGLESv*_nvidia.so*",
		"libvdpau_nvidia.so*", "libGLX_mesa.so*", "libEGL_mesa.so*", "libgallium-[0-9]*.so",
		"libVkLayer_MESA_*.so", "libMesaOpenCL.so*", "libRusticlOpenCL.so*", "libpocl.so*",
		"libpocl-devices-*.so", "libigdrcl.so", "libze_intel_*.so*", "libamdocl64.so*", NULL
	};
	return path_matches_any(path_name(path), names) ||
	       path_matches_any(path_name(path), jetson);
}

bool is_driver_entry_point(const char *symbol)
{
	static const char *const prefixes[] = {
		"__glx_Main",
		"__egl_Main",
		"__driDriver",
		"gbmint_get_backend",
		"vk_icd",
		"clIcdGetPlatformIDs",
		"clGetExtensionFunctionAddress",
		"__vaDriverInit_",
		"vdp_imp_device_create",
	};
	for (size_t i = 0; i < COUNT(prefixes); i++)
		if (text_after(symbol, prefixes[i]))
			return true;
	return false;
}

bool is_sound_module(const char *path)
{
	static const char *const modules[] = {
		"libasound_module_*.so",
		/* What PipeWire's plug-in has its library load, by client.conf. */
		"libpipewire-module-adapter.so", "libpipewire-module-client-*.so",
		"libpipewire-module-metadata.so", "libpipewire-module-protocol-native.so",
		"libpipewire-module-rt*.so", "libpipewire-module-session-manager.so",
		"libspa-audioconvert.so", "libspa-dbus.so", "libspa-journal.so",
		"libspa-support.so", NULL
	};
	/* These two would bring all of FFmpeg. */
	static const char *const encoders[] = { "*_a52.so", "*_lavrate*.so", NULL };
	return path_matches_any(path_name(path), modules) && !path_matches_any(path, encoders);
}

bool is_link_stub(const char *path)
{
	static const char *const stubs[] = { "*/stubs/libcu*.so*", "*/stubs/libn[vp]*.so*", NULL };
	return path_matches_any(path, stubs);
}

const char *driver_kind_name(uint32_t kind)
{
	static const char *const names[] = { "cuda",  "opengl", "vulkan",    "opencl",
					     "video", "sound",	"infiniband" };
	return names[__builtin_ctz(kind)];
}
