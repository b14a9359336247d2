"""The kernels, the settings that they boot with, and the tests for each setting."""

from collections import namedtuple

Kernel = namedtuple("Kernel", "suite arch")
# `root` names one of ROOTS, or is None for the host's own programs. `services` are scripts of
# guest/ that run as root before the tests.
Setting = namedtuple(
    "Setting", "kernels tests boot_options sysctls root services", defaults=[[], [], None, []]
)
# A bats file, and a pattern for the titles of its tests.
Tests = namedtuple("Tests", "file filter", defaults=[""])

KERNELS = {
    "debian-11": Kernel("bullseye", "amd64"),
    "debian-12": Kernel("bookworm", "amd64"),
    "debian-13": Kernel("trixie", "amd64"),
    "debian-12-arm64": Kernel("bookworm", "arm64"),
    "debian-13-arm64": Kernel("trixie", "arm64"),
}
X86 = ["debian-11", "debian-12", "debian-13"]
ARM = ["debian-12-arm64", "debian-13-arm64"]

# What a guest's first process, holdall and the tests run.
BASE = """bash dash coreutils diffutils findutils grep sed mawk tar gzip hostname mount util-linux
    dpkg kmod procps libc-bin ncurses-bin bats python3 gcc libc6-dev musl-tools bubblewrap strace
    file jq sqlite3 systemd libarchive13 libglib2.0-bin libjansson4"""
ROOTS = {
    "plain": BASE.split(),
    "cluster": f"""{BASE} nfs-kernel-server netbase munge slurmctld slurmd slurm-client
        openmpi-bin libopenmpi-dev""".split(),
}

TABLE = "tests/sandbox_table.bats"
GUEST = [Tests("tests/kernels/settings.bats")]
LEGACY = [Tests("tests/kernels/legacy.bats")]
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
# What reads and changes a program's system calls.
TRACER = [
    Tests("tests/trace.bats", "^a trace (adds|leaves out|takes a folder)"),
    Tests(
        "tests/experiment.bats",
        "^(the corrected|a library|a wrong result|a listing|a socket|a plug-in|a bundle that conf)",
    ),
    Tests("tests/experiment_effects.bats", "^(after a|the hidden run)"),
]
DOCTOR = [Tests("tests/doctor.bats", "^(a missing|a damaged|truncated)")]
CACHE = [
    Tests("tests/cache.bats"),
    Tests("tests/cache_upkeep.bats", "^(a repair|a tree that lost|after a reboot|an earlier stub)"),
    Tests("tests/cache_writes.bats", "^(an ordinary user|the daily check|--holdall-doctor names)"),
    Tests("tests/kernels/nfs.bats"),
]

YAMA = "kernel.yama.ptrace_scope=1"
NO_USERNS = "user.max_user_namespaces=0"

SETTINGS = {
    "userns": Setting(
        X86,
        [*GUEST, *LEGACY, Tests(TABLE, "^namespaces, user"), *SANDBOX, *LAUNCH, *EMPTY_ROOT],
        ["vsyscall=xonly"],
        [YAMA],
    ),
    # No Debian kernel has Landlock ABI 1, so a later one stands in.
    "no-userns": Setting(
        X86,
        [*GUEST, *LEGACY, Tests(TABLE, "^landlock(-1)?, user"), *SANDBOX, *LAUNCH],
        ["vsyscall=xonly"],
        [YAMA, NO_USERNS],
    ),
    "no-legacy": Setting(
        X86,
        [*GUEST, *LEGACY, Tests(TABLE, "^(namespaces|landlock), user, 64"), *LAUNCH_64_BIT],
        ["vsyscall=none", "ia32_emulation=false"],
        [YAMA],
    ),
    "arm": Setting(
        ARM,
        [
            *GUEST,
            Tests("tests/kernels/arm.bats"),
            *TRACER,
            *DOCTOR,
            Tests(TABLE, "^(namespaces|landlock), user, 64"),
            *SANDBOX,
            *LAUNCH_64_BIT,
            *EMPTY_ROOT,
        ],
        sysctls=[YAMA],
        root="plain",
    ),
    "nfs": Setting(["debian-12"], CACHE, root="cluster", services=["nfs"]),
    "nfs-local-locks": Setting(["debian-12"], CACHE, root="cluster", services=["nfs"]),
    "slurm": Setting(
        ["debian-12"],
        [Tests("tests/kernels/slurm.bats")],
        root="cluster",
        services=["nfs", "slurm"],
    ),
}
