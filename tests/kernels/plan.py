"""The kernels, the settings that they boot with, and the tests for each setting."""

from collections import namedtuple

Kernel = namedtuple("Kernel", "suite arch")
Setting = namedtuple("Setting", "boot_options sysctls tests")
# A bats file, and a pattern for the titles of its tests.
Tests = namedtuple("Tests", "file filter", defaults=[""])

KERNELS = {
    "debian-11": Kernel("bullseye", "amd64"),
    "debian-12": Kernel("bookworm", "amd64"),
    "debian-13": Kernel("trixie", "amd64"),
}

TABLE = "tests/sandbox_table.bats"
GUEST = [Tests("tests/kernels/settings.bats"), Tests("tests/kernels/legacy.bats")]
LAUNCH_64_BIT = [
    Tests("tests/fidelity.bats", "^(arguments|process id|/proc/self/exe|a host program)"),
    Tests("tests/cache.bats", "^(a repeat start|a tree in use survives gc)"),
]
LAUNCH = [*LAUNCH_64_BIT, Tests("tests/fidelity.bats", "^the same for i386 and musl")]
# These run their bundles in an empty root, which takes namespaces.
EMPTY_ROOT = [Tests("tests/programs.bats", "^(jq|a bundle starts in a root)")]

SANDBOX = [
    Tests("tests/sandbox_signals.bats", "^(connects|a connect|a signal)"),
    Tests("tests/sandbox_paths.bats", "^/tmp and"),
]

YAMA = "kernel.yama.ptrace_scope=1"

SETTINGS = {
    "userns": Setting(
        ["vsyscall=xonly"],
        [YAMA],
        [*GUEST, Tests(TABLE, "^namespaces, user"), *SANDBOX, *LAUNCH, *EMPTY_ROOT],
    ),
    # No Debian kernel has Landlock ABI 1, so a later one stands in.
    "no-userns": Setting(
        ["vsyscall=xonly"],
        [YAMA, "user.max_user_namespaces=0"],
        [*GUEST, Tests(TABLE, "^landlock(-1)?, user"), *SANDBOX, *LAUNCH],
    ),
    "no-legacy": Setting(
        ["vsyscall=none", "ia32_emulation=false"],
        [YAMA],
        [*GUEST, Tests(TABLE, "^(namespaces|landlock), user, 64"), *LAUNCH_64_BIT],
    ),
}
