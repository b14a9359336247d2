"""Boots a kernel under qemu and runs one shell command in it."""

import os
import re
import select
import shutil
import subprocess
import tempfile
import time
from collections import namedtuple
from pathlib import Path

from plan import SETTINGS

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
# Where the guest has the files of its job.
JOB = "/run/job"
BOOT_MODULES = ["virtio_pci", "virtio_console", "9pnet_virtio", "9p", "overlay"]

Machine = namedtuple("Machine", "emulator console")
# By Debian's name of the architecture.
MACHINES = {
    "amd64": Machine(["qemu-system-x86_64", "-machine", "q35", "-cpu", "Nehalem"], "ttyS0"),
    "arm64": Machine(["qemu-system-aarch64", "-machine", "virt", "-cpu", "cortex-a72"], "ttyAMA0"),
}


class GuestError(Exception):
    """The guest crashed or hung. `console` has the last lines of its console."""

    def __init__(self, message, console_log):
        super().__init__(message)
        self.console = console_log.read_text(errors="replace").splitlines()[-60:]


def modules_to_load(kernel):
    """The files of BOOT_MODULES and of what they need, in the order of loading."""
    (version,) = os.listdir(kernel / "lib/modules")
    modprobe = shutil.which("modprobe", path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
    command = [modprobe, "-C", os.devnull, "-d", kernel, "-S", version, "-a", "--show-depends"]
    listing = subprocess.check_output([*command, *BOOT_MODULES], text=True)
    return list(dict.fromkeys(re.findall(r"^insmod (.*?) *$", listing, re.MULTILINE)))


def copy_package_database(root, target):
    """Each pack reads all of these files, which is slow on a shared folder."""
    database = Path(root, "var/lib/dpkg")
    (target / "info").mkdir(parents=True)
    shutil.copy(database / "status", target)
    for path in database.glob("info/*.list"):
        shutil.copy(path, target / "info")


class Guest:
    """It gets the programs of `root`. `setting` is the name of one in plan.py."""

    def __init__(self, kernel, arch, root, setting, cpus):
        self.kernel = kernel
        self.machine = MACHINES[arch]
        self.root = root
        self.setting_name = setting
        self.setting = SETTINGS[setting]
        self.cpus = cpus
        self.process = None

    def write_initramfs(self, work, command, programs, as_root):
        root = work / "root"
        job = root / "job"
        (job / "bin").mkdir(parents=True)
        (root / "modules").mkdir()
        shutil.copy(self.kernel / "busybox", root)
        shutil.copy(HERE / "guest/init", root)
        shutil.copy(HERE / "guest/start", job)
        for number, module in enumerate(modules_to_load(self.kernel)):
            shutil.copy(module, root / f"modules/{number:02}-{Path(module).name}")
        copy_package_database(self.root, root / "dpkg")
        for name, path in programs.items():
            shutil.copy(path, job / "bin" / name)
        # The caller's own id can read the checkout, whatever its modes.
        uid = os.getuid() if os.getuid() not in (0, 65534) else 1000
        (job / "uid").write_text(str(uid))
        (job / "user").write_text("root" if as_root else "user")
        (job / "repository").write_text(str(REPOSITORY))
        (job / "sysctl.conf").write_text("".join(f"{line}\n" for line in self.setting.sysctls))
        (job / "services").write_text("".join(f"{name}\n" for name in self.setting.services))
        (job / "environment").write_text(
            f"export HOLDALL={JOB}/bin/holdall SETTING={self.setting_name}\n"
            f"export PATH={JOB}/bin:/usr/bin:/usr/sbin\n"
        )
        (job / "command").write_text(f". {JOB}/environment\n{command}\n")
        subprocess.run(
            "chmod -R a+rX . && find . | cpio --quiet -o -H newc -R 0:0 >../initramfs",
            shell=True,
            cwd=root,
            check=True,
        )
        return work / "initramfs"

    def qemu_command(self, initramfs, console_log):
        emulator, console = self.machine
        # With -no-reboot, these make a crash end qemu.
        boot_options = [f"console={console}", "quiet", "panic=-1", "oops=panic"]
        # For speed. qemu translates a library again for each address that it is loaded at.
        boot_options += ["norandmaps", "mitigations=off", "init_on_alloc=0"]
        command = [*emulator, "-smp", str(self.cpus), "-m", "2048", "-no-reboot"]
        command += ["-nodefaults", "-nic", "none", "-display", "none"]
        command += ["-kernel", self.kernel / "vmlinuz", "-initrd", initramfs]
        command += ["-append", " ".join(boot_options + self.setting.boot_options)]
        command += ["-serial", f"file:{console_log}", "-chardev", "stdio,id=output"]
        command += ["-device", "virtio-serial-pci", "-device", "virtserialport,chardev=output"]
        shares = {
            "usr": Path(self.root, "usr"),
            "etc": Path(self.root, "etc"),
            "kernel": self.kernel,
            "repository": REPOSITORY,
        }
        for tag, path in shares.items():
            options = f"mount_tag={tag},security_model=none,readonly=on,multidevs=remap"
            command += ["-virtfs", f"local,path={str(path).replace(',', ',,')},{options}"]
        return command

    def read_lines(self, time_limit, console_log):
        pipe = self.process.stdout.fileno()
        deadline = time.monotonic() + time_limit
        unfinished = b""
        while select.select([pipe], [], [], max(0, deadline - time.monotonic()))[0]:
            data = os.read(pipe, 65536)
            if not data:
                raise GuestError("the guest ended before its command did", console_log)
            *lines, unfinished = (unfinished + data).split(b"\n")
            yield from (line.decode(errors="replace") for line in lines)
            if time.monotonic() > deadline:
                break
        raise GuestError(f"the guest was stopped after {time_limit} s", console_log)

    def run(self, command, programs, as_root, time_limit, on_line):
        """Returns the command's exit status. `programs` maps names in JOB/bin to host files."""
        with tempfile.TemporaryDirectory(prefix="holdall-guest.") as work:
            initramfs = self.write_initramfs(Path(work), command, programs, as_root)
            console_log = Path(work, "console")
            console_log.touch()
            # qemu would take the end of its input for a hang-up, so that is a pipe that stays open.
            with subprocess.Popen(
                self.qemu_command(initramfs, console_log),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            ) as self.process:
                try:
                    for line in self.read_lines(time_limit, console_log):
                        if match := re.fullmatch(r"guest: exit status (\d+)", line):
                            return int(match[1])
                        on_line(line)
                finally:
                    self.stop()

    def stop(self):
        if self.process:
            self.process.kill()
