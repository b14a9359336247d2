holdall-make-root(1)

# NAME

holdall-make-root - unpack Debian or Ubuntu packages into a directory to pack from

# SYNOPSIS

*holdall-make-root* _RELEASE_ _ARCH_ _DIR_ _PACKAGE_... [--mirror _URL_] [--keyring _FILE_]

# DESCRIPTION

This is another name for *holdall make-root*. It unpacks the packages of a Debian
or Ubuntu release, with all their dependencies, into the new directory _DIR_, for
use with *holdall pack --from* _DIR_. It does not require root privileges,
installs nothing, and runs none of the packages' scripts.

_RELEASE_ is a release such as bookworm, and _ARCH_ is a Debian architecture such
as amd64, i386 or arm64.

# OPTIONS

*--mirror* _URL_
	Fetch packages from this mirror.

*--keyring* _FILE_
	Also trust these keys to sign the mirror's index.

# ENVIRONMENT

*MIRROR*
	The mirror to fetch packages from, as with *--mirror*.

*HOLDALL_CACHE*
	The cache directory, where downloaded packages are kept.

# EXIT STATUS

0 on success, 1 on failure, and 2 for a usage error.

# EXAMPLE

```
holdall-make-root bookworm i386 root libc6 libx11-6
holdall pack ./old-tool --from root
```

# SEE ALSO

*holdall*(1)
