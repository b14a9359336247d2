holdall(1)

# NAME

holdall - pack a Linux program and its dependencies into one executable file

# SYNOPSIS

*holdall pack* _PROGRAM_ [_OPTION_...] [-- _TRACE-ARG_...]++
*holdall pack* --from _IMAGE_ [_OPTION_...]++
*holdall pack* --recipe _FILE_ [_OPTION_...]++
*holdall inspect* _BUNDLE_ [--json|--sbom]++
*holdall verify* _BUNDLE_ [--signers _FILE_]++
*holdall extract* _BUNDLE_ _DIR_++
*holdall test* _BUNDLE_ [--visible _PATH_]... [--once] [-- _ARG_...]++
*holdall doctor* _FILE_ [_OPTION_...]++
*holdall run* [--sandbox] [--allow _WHAT_]... [--explain] [--signers _FILE_] _BUNDLE_ [_ARG_...]++
*holdall diff* _OLD_ _NEW_ [--json] [-o _PATCH_]++
*holdall patch* _OLD_ _PATCH_ -o _NEW_++
*holdall sign* _BUNDLE_ --key _FILE_++
*holdall export* _BUNDLE_ -o _FILE_++
*holdall make-root* _RELEASE_ _ARCH_ _DIR_ _PACKAGE_... [--mirror _URL_] [--keyring _FILE_]++
*holdall cache* list | gc [--older-than _DAYS_] | clear++
*holdall* --help | --version

# DESCRIPTION

holdall packs a Linux program, its libraries, its loader (ld.so) and its data
into one executable file, called a _bundle_. Copy the bundle to another Linux
machine and run it there as you would run the program, with nothing to install.

On its first run, a bundle unpacks itself into a cache directory. Later runs
launch the program from there. The _host_ is the system outside the bundle: the
machine that runs the bundle or, during packing, the machine that runs *pack*.

*--help* lists the subcommands, and *--version* prints holdall's version. Every
subcommand also accepts *-h* or *--help*.

# SUBCOMMANDS

## pack

Packs a program into a bundle. _PROGRAM_ is an ELF program or a #! script, given
as a path or as a name on PATH. It can also be a conda or Python environment, an
AppDir, a vendor's directory, a .deb, an .rpm or a .jar. *pack* does not run the
program unless you pass *--trace*.

These options choose the contents:

*--add* _PATH_|_SONAME_
	Add a file, a directory, or a library that is loaded at run time.

*--package* _NAME_
	Add a package, installed or fetched, with its dependencies.

*--exclude* _GLOB_
	Leave out matching paths and everything under them. \* also matches slashes.
	A pattern that does not start with / or ./ matches at any depth.

*--map* _SRC_=_DEST_
	Pack the files under _SRC_ as if they were under _DEST_.

*--minimal*
	Include only libraries and what rules add. Without this option, *pack* also
	includes the data, plugins and helper programs that belong to the program's
	package or that its files refer to.

*--rules* _FILE_
	Read more rules, in the format of the built-in ones. A rule describes what a
	runtime or toolkit uses besides its linked libraries.

*-L*, *--library-dir* _DIR_
	Search this directory first for libraries.

*--host-lib* _SONAME_
	Always load this library from the host that runs the bundle.

*--trace*
	Run the program once with the arguments after --, and add the files it used.

*--slim*
	With *--trace*, leave out each package of a conda or Python environment that
	the run never used.

These options choose where the files come from:

*--from* _SOURCE_
	Read files from a directory, an archive, a .deb, an .rpm or a container image
	instead of the host. With an image and no _PROGRAM_, the image's entry point
	is packed.

*--from* debian:_RELEASE_[/_ARCH_], *--from* ubuntu:_RELEASE_[/_ARCH_]
	Fetch the program's dependencies from that release. _RELEASE_ is a name, a
	number, or auto for the newest release that has all of them.

*--mirror* _URL_
	Fetch packages from this mirror.

*--keyring* _FILE_
	Also trust these keys to sign the mirror's index.

*--tag* _NAME_
	If *--from* has several images, use the one with this tag.

*--platform* _OS_/_ARCH_
	If *--from* has several images, use the one for this platform, such as
	linux/arm64.

*--lock* _FILE_
	Record each input's hash in _FILE_. Later packs fetch the same packages, and
	fail if an input has changed.

These options set how the bundle runs:

*--entry* _NAME_=_PROGRAM_
	Add another program. A symlink called _NAME_ to the bundle runs it, and so
	does *--holdall-entry* _NAME_.

*--arg* _ARG_
	Pass this argument to the main program, before the caller's arguments.

*--env* _KEY_=_VALUE_
	Set this environment variable for the program and its child processes.

*--argv0* caller|program
	Give the program the caller's argv[0], or its own path in the unpacked
	bundle. Without this option, *pack* chooses.

*--paths* library|mount
	Choose how packed files appear at their original paths: by a preloaded
	library (the default), or by mounts in a private namespace.

*--writable* _PATH_
	Give each user a persistent, writable copy of this packed file or directory.

*--require-gpu*
	Make the bundle refuse to run without a usable NVIDIA GPU.

*--sandbox*
	Make the bundle run its program in a sandbox.

*--allow* _WHAT_
	With *--sandbox*, give the program access to _WHAT_. See *SANDBOX PERMISSIONS*.

*--desktop* _FILE_
	Use this menu entry for *--holdall-install* instead of the package's own.

The values of *--arg* and *--env* can contain placeholders, which are expanded each
time the bundle runs. ${ROOT} is the directory that the bundle is unpacked into,
and ${BUNDLE} is the bundle's path. Any other ${_KEY_} is the caller's environment
variable, and ${_KEY_:-_TEXT_} gives _TEXT_ if that variable is empty. $${ is a
literal ${.

The remaining options are:

*-o*, *--output* _FILE_
	Write the bundle to _FILE_. The default is ./_NAME_.holdall.

*--level* fast|default|small
	Compress with zstd level 1, 3 or 19.

*--json*
	Print the summary and the warnings as JSON.

*--recipe* _FILE_
	Read the program and options from an INI file. Its one section, [bundle], has
	the keys program, trace-arg and the long options of *pack*.

## inspect

Shows what a bundle contains, why each file was included, and what the host must
supply. Does not run the bundle.

*--json*
	Print the full description, with every file, as JSON.

*--sbom*
	Print the packages and files as a CycloneDX software bill of materials.

## verify

Checks every byte of a bundle, and every file in it, against its SHA-256. Does
not run the bundle.

*--signers* _FILE_
	Also require a signature by a key in this allowed-signers file. See
	*ssh-keygen*(1) for the file's format.

## extract

Unpacks the bundle into _DIR_, which must be new or empty. The files are writable.
_DIR_/run launches the program, even after _DIR_ has been moved.

## test

Checks that a bundle does not depend on the host's files, by running it with all
of them hidden except those in the arguments. If the program looks for a hidden
file, *test* undoes the run's changes to files and compares it with a run in which
nothing is hidden. The program may therefore run several times.

The test passes if the program succeeds with the same result. Otherwise *test*
lists the missing files, and prints a tested *pack* command that adds them.

*--visible* _PATH_
	Do not hide this file or directory.

*--once*
	Run the program only once, and judge by its exit status alone.

## doctor

Explains why a program, library, script or bundle will not run on this machine,
and how to fix that. Does not run _FILE_.

*-L*, *--library-dir* _DIR_
	Search this directory first for libraries.

*--from* _SOURCE_
	Read files from _SOURCE_ instead of the host, as *pack* does.

*--mirror* _URL_
	Fetch packages from this mirror.

*--keyring* _FILE_
	Also trust these keys to sign the mirror's index.

*--json*
	Print the findings as JSON.

## run

Runs a bundle, and exits with the program's exit status. The options come before
_BUNDLE_.

*--sandbox*
	For a bundle that you do not trust: check its hashes, run none of its code
	outside the sandbox, and permit only what *--allow* specifies.

*--allow* _WHAT_
	Give the sandboxed program access to _WHAT_. See *SANDBOX PERMISSIONS*.

*--explain*
	After the run, list what the sandbox denied, and the *--allow* for each.

*--signers* _FILE_
	Run the bundle only if a key in this allowed-signers file has signed it.

## diff

Shows which settings, packages and files were added, removed or changed between
two bundles. Runs neither bundle.

*-o*, *--output* _PATCH_
	Also write a patch that turns _OLD_ into _NEW_.

*--json*
	Print the differences as JSON.

## patch

Applies a patch from *holdall diff -o* to the bundle _OLD_. Either the result is
the new bundle byte for byte, or nothing is written. If _OLD_ is signed, the
result must be signed by the same key.

*-o*, *--output* _NEW_
	Write the result to _NEW_, which may be _OLD_, even while _OLD_ is running.

## sign

Signs a bundle in place with an OpenSSH key, by running *ssh-keygen*(1). Any
earlier signature is replaced, and the bundle's id stays the same.

*--key* _FILE_
	A private key, or a public key whose private key is in *ssh-agent*(1).

## export

Writes the bundle as an OCI image archive, for a container runtime. The files in
the image are already unpacked.

*-o*, *--output* _FILE_
	Write the image to _FILE_.

## make-root

Unpacks packages of a Debian or Ubuntu release, with all their dependencies, into
the new directory _DIR_, for use with *pack --from* _DIR_. Does not require root
privileges, and runs none of the packages' scripts.

*--mirror* _URL_
	Fetch packages from this mirror.

*--keyring* _FILE_
	Also trust these keys to sign the mirror's index.

## cache

Manages the cache of unpacked bundles and downloaded packages. The files of a
running program are always kept. If *HOLDALL_CACHE* is set, only that directory is
affected; otherwise all of your default cache locations are.

*list*
	Show each unpacked bundle with its size and when it was last used.

*gc*
	Remove leftovers, and the unpacked bundles and downloads that were not used
	for 30 days.

*clear*
	Remove all unpacked bundles and downloads.

*--older-than* _DAYS_
	With *gc*, use this number of days instead of 30.

# BUNDLE OPTIONS

A bundle passes all its arguments to the program, except these options when they
come first. They work on a machine without holdall.

*--holdall-help*
	List these options.

*--holdall-info*
	Show what the bundle contains and where it is unpacked.

*--holdall-verify*
	Check every byte against its SHA-256.

*--holdall-doctor*
	Check that the bundle can run on this machine, and repair its unpacked files.

*--holdall-extract* _DIR_
	Unpack into _DIR_. _DIR_/run then launches the program.

*--holdall-clean*
	Remove the bundle's unpacked files from the cache.

*--holdall-entry* _NAME_
	Run the bundle's program _NAME_ instead of the main one.

*--holdall-allow* _WHAT_
	In a bundle that was packed with *--sandbox*, give the program access to _WHAT_.

*--holdall-explain*
	Run the program, then list what its sandbox denied.

*--holdall-patch* _PATCH_ _NEW_
	Apply _PATCH_ and write the result to _NEW_, which may be the bundle itself.

*--holdall-install*
	Add the bundle's programs to your PATH and to the desktop menu.

*--holdall-uninstall*
	Undo *--holdall-install*.

*--holdall-notices*
	Show the licences of the code that unpacks the bundle.

# SANDBOX PERMISSIONS

The sandbox hides the host's files, network and devices from the program. Each
*--allow* or *--holdall-allow* gives access to one of these:

*read=*_PATH_
	Reading that file or directory.

*write=*_PATH_
	Reading and writing that file or directory, or using it if it is a socket or
	device. It must exist.

*env=*_NAME_
	That environment variable.

*net*
	The network, with the host's name lookup files and certificates.

*gpu*
	The GPU's devices, drivers and environment variables.

*display*
	The X11 or Wayland display. With X11, this exposes your whole desktop session.

*audio*
	The sound servers and devices, including the microphone.

*terminal*
	New pseudo-terminals, which programs such as xterm and tmux need.

*home*
	A home directory of the program's own that persists between runs.

# ENVIRONMENT

*HOLDALL_CACHE*
	The directory where bundles unpack themselves and downloads are kept. The
	default is $XDG_CACHE_HOME/holdall or ~/.cache/holdall. If neither is usable,
	it is /var/cache/holdall for root, or holdall-_UID_ in a temporary directory.

*HOLDALL_DATA*
	The directory for each user's copies of *--writable* paths. The default is
	$XDG_DATA_HOME/holdall.

*HOLDALL_DEBUG*
	If set to 1, holdall and bundles explain each step on standard error.

*HOLDALL_SANDBOX*
	The kernel mechanism that enforces the sandbox: namespaces or landlock. With a
	number, as in landlock-4, holdall uses no feature of a later Landlock ABI.

*TMPDIR*
	The directory for temporary files.

*JAVA_HOME*
	The Java runtime that *pack* includes with a .jar. The default is the java on
	PATH.

*LD_LIBRARY_PATH*
	*pack* searches these directories as the program's loader would. A running
	bundle searches them after its own libraries.

*LD_PRELOAD*
	Applies to a bundle's program as usual, except in the sandbox.

# EXIT STATUS

*0*
	Success. *diff* exits with 0 whether or not the bundles differ.

*1*
	holdall failed, or *verify*, *test* or *doctor* found a problem.

*2*
	Usage error.

A bundle, and *holdall run*, exit with the program's exit status. If the bundle
itself fails, the status is one of these:

*125*
	Any failure other than the two below.

*126*
	The program cannot be run.

*127*
	The program is missing.

# EXAMPLES

Pack jq, check that the bundle does not depend on this machine, and run it:

```
holdall pack jq
holdall test jq.holdall -- -n '6 * 7'
./jq.holdall -n '6 * 7'
```

Pack an old program with libraries from a Debian release that has them:

```
holdall pack ./old-tool --from debian:auto
```

Run a bundle that you do not trust, and let it read one file:

```
holdall run --sandbox --allow read=data.json jq.holdall . data.json
```

# SEE ALSO

*holdall-make-root*(1), *ssh-keygen*(1), and the full manual in share/doc/holdall
under the installation prefix.
