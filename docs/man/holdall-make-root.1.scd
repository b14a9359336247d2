holdall-make-root(1)

# NAME

holdall-make-root - build a root of Debian's packages to pack from

# SYNOPSIS

*holdall-make-root* _RELEASE_ _ARCH_ _DIR_ _PACKAGE_...

# DESCRIPTION

The same as *holdall make-root*. It unpacks the packages and all that they depend
on into _DIR_, for *holdall pack --from*. It needs no root rights, installs
nothing, and runs none of the packages' scripts.

# ENVIRONMENT

*MIRROR*
	Another archive to fetch from.

# SEE ALSO

*holdall*(1)
