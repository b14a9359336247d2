holdall(1)

# NAME

holdall - pack a Linux program into one file that runs anywhere

# SYNOPSIS

*holdall pack* _PROGRAM_ [_OPTION_...] [-- _TRACE-ARG_...]++
*holdall pack* --from _IMAGE_ [_OPTION_...]++
*holdall pack* --recipe _FILE_ [_OPTION_...]++
*holdall inspect* _BUNDLE_ [--json|--sbom]++
*holdall verify* _BUNDLE_ [--signers _FILE_]++
*holdall extract* _BUNDLE_ _DIR_++
*holdall test* _BUNDLE_ [--visible _PATH_]... [--once] [-- _ARG_...]++
*holdall doctor* _FILE_ [-L _DIR_] [--from _SOURCE_] [--json]++
*holdall run* [--sandbox] [--allow _WHAT_]... [--explain] [--signers _FILE_] _BUNDLE_ [_ARG_...]++
*holdall diff* _OLD_ _NEW_ [--json] [-o _PATCH_]++
*holdall patch* _OLD_ _PATCH_ -o _NEW_++
*holdall sign* _BUNDLE_ --key _FILE_++
*holdall export* _BUNDLE_ -o _FILE_++
*holdall make-root* _RELEASE_ _ARCH_ _DIR_ _PACKAGE_... [--mirror _URL_] [--keyring _FILE_]++
*holdall cache* list | gc [--older-than _DAYS_] | clear

# DESCRIPTION

*pack* puts a program, its libraries, its loader and its data into a bundle.
The program may also be an AppDir, a vendor's folder, a .deb, an .rpm or a .jar.
A bundle is one file that
unpacks itself once and then behaves as the program. *inspect* shows what is
inside, *verify* checks its hashes, and *extract* writes a tree that _DIR_/run
starts. *test* runs a bundle with the host hidden, and names what it lacks.
*doctor* says why a program or bundle will not start here. *run --sandbox*
confines a bundle that you do not trust, and with *--explain* lists afterwards
what it denied. *export* writes an OCI image. *make-root* unpacks a
distribution's packages into a folder to pack from.

*diff* shows what changed between two bundles, and with *-o* writes a patch.
*patch* applies it, and gives the new bundle byte for byte or nothing. *sign* signs
a bundle in place with an OpenSSH key. With *--signers*, *verify* and *run* refuse
a bundle unless a key in that allowed-signers file has signed it; see *ssh-keygen*(1).

# OPTIONS OF PACK

*-o*, *--output* _FILE_
	Default ./_NAME_.holdall.

*--recipe* _FILE_
	An INI file whose section [bundle] has the keys program, trace-arg and the
	long options.

*--add* _PATH_|_SONAME_
	A file, a folder, or a library that is loaded at run time.

*--map* _SRC_=_DEST_
	Pack what lies under _SRC_ as if it lay under _DEST_.

*--exclude* _GLOB_
	Leave matching paths out.

*-L*, *--library-dir* _DIR_
	Search here first.

*--from* _SOURCE_
	Take files from a folder, archive, .deb, .rpm or image instead of the host.
	With an image and no _PROGRAM_, its entry point is packed.

*--from* debian:_RELEASE_[/_ARCH_], *--from* ubuntu:_RELEASE_[/_ARCH_]
	Fetch what the program needs from that release. _RELEASE_ is a name, a number,
	or auto for the newest that has all of it.

*--mirror* _URL_, *--keyring* _FILE_
	Fetch from this archive, and also trust these keys to sign it.

*--tag* _NAME_, *--platform* _OS_/_ARCH_
	Choose among the images of *--from*.

*--host-lib* _SONAME_
	Always take this library from the host.

*--entry* _NAME_=_PROGRAM_
	One more program, chosen by the name that the bundle is called by.

*--arg* _ARG_, *--env* _KEY_=_VALUE_
	A fixed argument or variable. ${ROOT} is the unpacked tree and ${BUNDLE}
	the bundle's path.

*--desktop* _FILE_
	The menu entry that *--holdall-install* installs, if it is not the package's own.

*--trace*
	Run the program once, and add what it used.

*--slim*
	With *--trace*: leave out each package of a conda or Python environment that
	the run never used.

*--writable* _PATH_
	Give each user a lasting copy of this packed file or folder.

*--package* _NAME_
	Add a package, with what it depends on.

*--minimal*
	Take only the libraries and what rules name: nothing by package.

*--rules* _FILE_
	More rules, in the format of the built-in ones.

*--paths* library|mount
	Serve packed paths by a preloaded library, or in a private mount namespace.

*--argv0* caller|program
	What the program gets as argv[0]. Without this option, *pack* chooses.

*--json*
	Print the summary and the warnings for a script.

*--require-gpu*
	Refuse to start without a usable NVIDIA GPU.

*--sandbox*, *--allow* _WHAT_
	The bundle confines itself. _WHAT_ is read=_PATH_, write=_PATH_, env=_NAME_,
	net, gpu, display, audio, terminal or home.

*--lock* _FILE_
	Record each input's hash. From then on, fetch the same packages, and fail if
	an input changes.

*--level* fast|default|small
	Compression.

# OPTIONS OF TEST

The bundle sees only the files that its arguments name. If it looks for something
that the host has, its changes to files are undone and it is compared with a run
that sees the host, so the program may run several times. A failure comes with a
*pack* command whose bundle has been tested.

*--visible* _PATH_
	Do not hide this file or folder.

*--once*
	Run the program only once, and judge by its exit status alone.

# ENVIRONMENT

*HOLDALL_CACHE*
	Where bundles unpack, and where downloads are kept.

*HOLDALL_DEBUG*
	1 explains each step.

*HOLDALL_DATA*
	Where the copies of *--writable* paths lie, in place of $XDG_DATA_HOME/holdall.

*HOLDALL_SANDBOX*
	Use only this back end: namespaces or landlock. With -_ABI_ after it, use
	no feature of a later Landlock.

# EXIT STATUS

0 on success, 1 on a failure or a problem found, 2 for a wrong call. *run* exits
as the bundle does. A bundle's own failures are 125, 126 and 127.

# SEE ALSO

*holdall-make-root*(1), _BUNDLE_ *--holdall-help*, and the manual in
share/doc/holdall.
