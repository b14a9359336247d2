holdall-make-root(1)

# NAME

holdall-make-root - build a root of Debian's packages to pack from

# SYNOPSIS

*holdall-make-root* _RELEASE_ _ARCH_ _DIR_ _PACKAGE_...

# DESCRIPTION

Unpacks the packages and all that they depend on into _DIR_, for
*holdall pack --from*. It needs *mmdebstrap*(1) and no root rights, installs
nothing, and runs none of the packages' scripts.

# ENVIRONMENT

*MIRROR*
	Another archive, as a release that has left the usual one needs.

# SEE ALSO

*holdall*(1)
