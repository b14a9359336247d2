#include "common/system/host_paths.h"

#include <fnmatch.h>

static const struct {
	const char *pattern;
	unsigned kinds;
} table[] = {
	/* Users, names and time */
	{ "/etc/passwd", HOST_SETTING },
	{ "/etc/group", HOST_SETTING },
	{ "/etc/nsswitch.conf", HOST_SETTING | HOST_NETWORK_FILE },
	{ "/etc/hosts", HOST_SETTING | HOST_NETWORK_FILE },
	{ "/etc/resolv.conf", HOST_SETTING | HOST_NETWORK_FILE },
	{ "/etc/host.conf", HOST_NETWORK_FILE },
	{ "/etc/gai.conf", HOST_NETWORK_FILE },
	{ "/etc/services", HOST_NETWORK_FILE },
	{ "/etc/protocols", HOST_NETWORK_FILE },
	{ "/etc/hostname", HOST_SETTING },
	{ "/etc/machine-id", HOST_SETTING },
	{ "/etc/localtime", HOST_SETTING },
	{ "/etc/timezone", HOST_SETTING },
	{ "/usr/share/zoneinfo", HOST_SETTING },

	/* Certificates: Debian, Ubuntu, Arch, Gentoo and NixOS; Fedora and RHEL; openSUSE; Alpine
	 */
	{ "/etc/ssl/certs/ca-certificates.crt", HOST_CERTIFICATE_STORE },
	{ "/etc/pki/tls/certs/ca-bundle.crt", HOST_CERTIFICATE_STORE },
	{ "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", HOST_CERTIFICATE_STORE },
	{ "/etc/ssl/ca-bundle.pem", HOST_CERTIFICATE_STORE | HOST_NETWORK_FILE },
	{ "/etc/ssl/cert.pem", HOST_CERTIFICATE_STORE | HOST_NETWORK_FILE },
	/* OpenSSL's own default: on Fedora, on Debian, and as built from source */
	{ "/etc/pki/tls/cert.pem", HOST_CERTIFICATE_STORE },
	{ "/usr/lib/ssl/cert.pem", HOST_CERTIFICATE_STORE },
	{ "/usr/local/ssl/cert.pem", HOST_CERTIFICATE_STORE },
	{ "/etc/ssl/certs", HOST_SETTING | HOST_NETWORK_FILE },
	{ "/etc/pki", HOST_SETTING },
	{ "/usr/lib/ssl", HOST_SETTING },
	{ "/usr/share/ca-certificates", HOST_SETTING | HOST_NETWORK_FILE },
	{ "/etc/pki/tls/certs", HOST_NETWORK_FILE },
	{ "/etc/pki/ca-trust/extracted", HOST_NETWORK_FILE },
	{ "/etc/pki/java/cacerts", HOST_NETWORK_FILE },
	{ "/etc/ca-certificates/extracted", HOST_NETWORK_FILE },
	{ "/usr/local/share/ca-certificates", HOST_NETWORK_FILE },
	{ "/var/lib/ca-certificates", HOST_NETWORK_FILE },

	/* Fonts */
	{ "/etc/fonts", HOST_SETTING },
	{ "/usr/share/fontconfig", HOST_SETTING },
	{ "/usr/share/fonts", HOST_SETTING },
	{ "/usr/local/share/fonts", HOST_SETTING },

	{ "/etc", HOST_STATE },
	{ "/var", HOST_STATE | HOST_WRITABLE_FOLDER },
	{ "/run/[!m]*", HOST_STATE },
	{ "/usr/lib/locale", HOST_STATE },
	{ "/usr/share/locale", HOST_STATE },
	{ "/usr/lib/os-release", HOST_STATE },
	{ "*/lib*/gconv", HOST_STATE },
	{ "*/libnss_*.so.2", HOST_STATE },
	{ "*/glibc-hwcaps", HOST_STATE },

	/* Devices and the kernel's files */
	{ "/proc", HOST_DEVICE | HOST_SHARED_FOLDER },
	{ "/dev", HOST_DEVICE | HOST_SHARED_FOLDER },
	{ "/sys", HOST_DEVICE | HOST_SHARED_FOLDER },
	{ "/run", HOST_SHARED_FOLDER },
	{ "/run/udev", HOST_DEVICE },
	{ "/dev/null", HOST_HARMLESS_DEVICE },
	{ "/dev/zero", HOST_HARMLESS_DEVICE },
	{ "/dev/full", HOST_HARMLESS_DEVICE },
	{ "/dev/random", HOST_HARMLESS_DEVICE },
	{ "/dev/urandom", HOST_HARMLESS_DEVICE },
	{ "/dev/tty", HOST_HARMLESS_DEVICE },

	/* GPUs */
	{ "/dev/nvidia*", HOST_GPU_DEVICE },
	{ "/dev/dri", HOST_GPU_DEVICE },
	{ "/dev/dxg", HOST_GPU_DEVICE },
	{ "/dev/kfd", HOST_GPU_DEVICE },
	{ "/dev/nvmap", HOST_GPU_DEVICE },
	{ "/dev/nvgpu", HOST_GPU_DEVICE },
	{ "/dev/nvhost-*gpu", HOST_GPU_DEVICE },
	{ "/dev/nvhost-ctrl*", HOST_GPU_DEVICE },
	{ "/dev/host1x-fence", HOST_GPU_DEVICE },
	{ "/sys/devices", HOST_GPU_FILE },
	{ "/sys/bus/pci", HOST_GPU_FILE },
	{ "/sys/class/drm", HOST_GPU_FILE },
	{ "/sys/dev/char", HOST_GPU_FILE },
	{ "/sys/module/nvidia", HOST_GPU_FILE },
	{ "/sys/module/nvidia_uvm", HOST_GPU_FILE },
	{ "/usr/lib/wsl/drivers", HOST_GPU_FILE },
	{ "/usr/share/drirc.d", HOST_GPU_FILE },
	{ "/usr/share/libdrm", HOST_GPU_FILE },
	{ "/usr/share/nvidia", HOST_GPU_FILE },
	{ "*/share/glvnd", HOST_DRIVER_DATA },
	{ "*/share/vulkan", HOST_DRIVER_DATA },
	{ "*/share/egl", HOST_DRIVER_DATA },
	{ "*/share/drirc.d", HOST_DRIVER_DATA },
	{ "*/share/libdrm", HOST_DRIVER_DATA },
	{ "*/share/nvidia", HOST_DRIVER_DATA },
	{ "*/share/pocl", HOST_DRIVER_DATA },
	{ "/usr/lib*/alsa-lib", HOST_DRIVER_DATA },
	{ "/usr/lib*/dri", HOST_DRIVER_DATA },
	{ "/usr/lib*/gbm", HOST_DRIVER_DATA },
	{ "/usr/lib*/vdpau", HOST_DRIVER_DATA },
	{ "/usr/lib*/libibverbs", HOST_DRIVER_DATA },
	{ "/usr/lib/wsl", HOST_DRIVER_DATA },
	{ "/run/opengl-driver*", HOST_DRIVER_DATA },
	{ "*/bin/nvidia-modprobe", HOST_DRIVER_DATA },
	{ "*/bin/nvidia-smi", HOST_DRIVER_DATA },

	/* Sound */
	{ "/dev/snd", HOST_SOUND_DEVICE },
	{ "/etc/alsa", HOST_SOUND_FILE },
	{ "/etc/asound.conf", HOST_SOUND_FILE },
	{ "/etc/pipewire", HOST_SOUND_FILE },
	{ "/etc/pulse", HOST_SOUND_FILE },
	{ "/usr/share/pipewire", HOST_SOUND_FILE },

	{ "/usr/share/X11", HOST_DESKTOP_DATA },
	{ "/usr/share/alsa", HOST_DESKTOP_DATA | HOST_SOUND_FILE },
	{ "/usr/share/dict", HOST_DESKTOP_DATA },
	{ "/usr/share/hunspell", HOST_DESKTOP_DATA },
	{ "/usr/share/icons", HOST_DESKTOP_DATA },
	{ "/usr/share/mime", HOST_DESKTOP_DATA },
	{ "/usr/share/pixmaps", HOST_DESKTOP_DATA },
	{ "/usr/share/sounds", HOST_DESKTOP_DATA },
	{ "/usr/share/themes", HOST_DESKTOP_DATA },
	{ "/usr/share/terminfo", HOST_DESKTOP_DATA },
	{ "/usr/lib/terminfo", HOST_DESKTOP_DATA },
	{ "/lib/terminfo", HOST_DESKTOP_DATA },

	{ "*bin/apt", HOST_PROGRAM },
	{ "*bin/apt-*", HOST_PROGRAM },
	{ "*bin/dpkg", HOST_PROGRAM },
	{ "*bin/dnf", HOST_PROGRAM },
	{ "*bin/yum", HOST_PROGRAM },
	{ "*bin/rpm", HOST_PROGRAM },
	{ "*bin/update-*", HOST_PROGRAM },
	{ "*bin/ldconfig", HOST_PROGRAM },
	{ "*bin/ldd", HOST_PROGRAM },
	{ "*bin/systemctl", HOST_PROGRAM },
	{ "*bin/service", HOST_PROGRAM },
	{ "*bin/modprobe", HOST_PROGRAM },
	{ "*bin/mount", HOST_PROGRAM },
	{ "*bin/umount", HOST_PROGRAM },
	{ "*bin/su", HOST_PROGRAM },
	{ "*bin/sudo", HOST_PROGRAM },
	{ "*bin/login", HOST_PROGRAM },
	{ "*bin/xdg-*", HOST_PROGRAM },
	{ "*bin/sensible-*", HOST_PROGRAM },
	{ "*bin/x-*", HOST_PROGRAM },
	{ "*bin/www-browser", HOST_PROGRAM },
	{ "*bin/editor", HOST_PROGRAM },
	{ "*bin/pager", HOST_PROGRAM },
	{ "*bin/sendmail", HOST_PROGRAM },
	{ "*bin/dbus-*", HOST_PROGRAM },
	{ "*bin/lsb_release", HOST_PROGRAM },
	{ "*bin/docker", HOST_PROGRAM },
	{ "*bin/nvidia-*", HOST_PROGRAM },

	{ "*/.triton", HOST_COMPILER_CACHE },
	{ "*/torchinductor_*", HOST_COMPILER_CACHE },
	{ "*/.cupy", HOST_COMPILER_CACHE },
	{ "*/.nv", HOST_COMPILER_CACHE },

	{ "/etc/shadow*", HOST_SECRET },
	{ "/etc/gshadow*", HOST_SECRET },
	{ "/etc/ssl/private", HOST_SECRET },
	{ "/run/secrets", HOST_SECRET },
	{ "*/.ssh", HOST_SECRET },
	{ "*/.gnupg", HOST_SECRET },
	{ "*/.aws", HOST_SECRET },
	{ "*/.kube", HOST_SECRET },
	{ "*/.docker", HOST_SECRET },
	{ "*/.netrc", HOST_SECRET },
	{ "*/.pgpass", HOST_SECRET },
	{ "*/.env", HOST_SECRET },
	{ "*/.git-credentials", HOST_SECRET },
	{ "*/.Xauthority", HOST_SECRET },
	{ "*.p12", HOST_SECRET },
	{ "*.pfx", HOST_SECRET },
	{ "*.keytab", HOST_SECRET },

	{ "/usr", HOST_SOFTWARE },
	{ "/opt", HOST_SOFTWARE },
	{ "/bin", HOST_SOFTWARE },
	{ "/sbin", HOST_SOFTWARE },
	{ "/lib", HOST_SOFTWARE },
	{ "/lib32", HOST_SOFTWARE },
	{ "/lib64", HOST_SOFTWARE },
	{ "/libx32", HOST_SOFTWARE },
	{ "/nix", HOST_SOFTWARE },
	{ "/gnu", HOST_SOFTWARE },
	{ "/snap", HOST_SOFTWARE },

	{ "/tmp", HOST_USER_FOLDER | HOST_WRITABLE_FOLDER | HOST_SHARED_FOLDER },
	{ "/home", HOST_USER_FOLDER | HOST_WRITABLE_FOLDER | HOST_SHARED_FOLDER },
	{ "/root", HOST_USER_FOLDER | HOST_WRITABLE_FOLDER | HOST_SHARED_FOLDER },
	{ "/mnt", HOST_USER_FOLDER | HOST_WRITABLE_FOLDER | HOST_SHARED_FOLDER },
	{ "/media", HOST_USER_FOLDER | HOST_WRITABLE_FOLDER | HOST_SHARED_FOLDER },
	{ "/var/tmp", HOST_USER_FOLDER },
	{ "/run/media", HOST_USER_FOLDER },
};

bool host_path_is(const char *path, unsigned kinds)
{
	for (size_t i = 0; i < COUNT(table); i++)
		if ((table[i].kinds & kinds) &&
		    fnmatch(table[i].pattern, path, FNM_LEADING_DIR) == 0)
			return true;
	return false;
}

void host_paths_list(unsigned kinds, string_list *paths)
{
	for (size_t i = 0; i < COUNT(table); i++)
		if (table[i].kinds & kinds)
			vector_push(paths, table[i].pattern);
}
