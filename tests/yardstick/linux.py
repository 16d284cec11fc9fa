"""Builds a small Linux, unpatched, and boots it to an init that puts it through its paces."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from process import Finished, command, report, run
from sources import CACHE, debian_source

INIT = Path(__file__).resolve().parent / "workloads/linux-init.c"
# Beyond tinyconfig. PVH is a way in that needs no 16-bit C. The last two lines are there for the
# compiler's sake: they patch code, unwind it and guard it.
TURNED_ON = """
    64BIT HYPERVISOR_GUEST PVH PRINTK TTY SERIAL_8250 SERIAL_8250_CONSOLE BLK_DEV_INITRD BINFMT_ELF
    SMP PROC_FS FUTEX POSIX_TIMERS SHMEM TMPFS SLUB KALLSYMS BUG DEBUG_BUGVERBOSE
    JUMP_LABEL UNWINDER_ORC STACKPROTECTOR STACKPROTECTOR_STRONG
"""
TURNED_OFF = "VT INPUT SERIO SLOB UNWINDER_GUESS"
QEMU = """
    qemu-system-x86_64 -accel tcg -smp 2,sockets=2 -m 256 -nic none -display none -serial stdio
    -no-reboot
"""
SUCCESS = "init: all is well"
COMPLAINT = re.compile(r"^.*(WARNING:|BUG:|Oops|Kernel panic|init: failed).*$", re.MULTILINE)
HOUR = 3600


def register(parser: argparse.ArgumentParser) -> None:
    """Builds a small Linux 6.1, at -O2 or -Os, and boots it in qemu."""
    parser.add_argument("--peer", help="also builds it with this compiler, to compare the times")
    parser.add_argument("--enable", default="", help="more options, like CPU_MITIGATIONS,NET")
    parser.set_defaults(check=_check)


class Kernel:
    def __init__(self, name: str, cc: str) -> None:
        self.cc = command(cc)
        self.folder = CACHE / "linux" / name

    def make(self, *targets: str) -> Finished:
        places = ["-C", debian_source("linux"), f"O={self.folder}", f"CC={shlex.join(self.cc)}"]
        done = run(["make", "-s", f"-j{os.cpu_count()}", *places, *targets], limit=HOUR)
        with (self.folder / "build.log").open("a") as log:
            log.write(done.stderr)
        return done

    def build(self, level: str, more: list[str]) -> Finished:
        """The last step is timed. Those before it build the kernel's own tools, with gcc."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        if not (done := self.make("tinyconfig")).ok:
            return done
        goal, other = ("SIZE", "PERFORMANCE") if level == "s" else ("PERFORMANCE", "SIZE")
        with (self.folder / ".config").open("a") as config:
            for option in [*TURNED_OFF.split(), f"CC_OPTIMIZE_FOR_{other}"]:
                config.write(f"# CONFIG_{option} is not set\n")
            for option in [*TURNED_ON.split(), *more, f"CC_OPTIMIZE_FOR_{goal}"]:
                config.write(f"CONFIG_{option}=y\n")
        done = self.make("olddefconfig", "prepare")
        return self.make("vmlinux") if done.ok else done

    def boot(self) -> str | None:
        """What went wrong, if anything did."""
        root = self.folder / "root"
        root.mkdir()
        built = run([*self.cc, "-O2", "-static", "-pthread", INIT, "-o", "init"], root)
        if not built.ok:
            return f"init does not build: {built.reason}"
        pack = ["cpio", "--quiet", "-o", "-H", "newc", "-O", "../initramfs"]
        subprocess.run(pack, input=b"init\n", cwd=root, check=True)
        images = ["-kernel", "vmlinux", "-initrd", "initramfs"]
        words = ["-append", "console=ttyS0 panic=-1 reboot=triple"]
        booted = run([*QEMU.split(), *images, *words], self.folder, limit=300)
        console = booted.stdout.decode(errors="replace")
        (self.folder / "console.log").write_text(console)
        complaint = COMPLAINT.search(console)
        if complaint or SUCCESS not in console:
            cause = complaint[0].strip() if complaint else f"init did not finish ({booted.reason})"
            return f"{cause}; see {self.folder}/console.log"
        return None


def _fault(name: str, cc: str, arguments: argparse.Namespace) -> str | None:
    kernel = Kernel(name, cc)
    built = kernel.build(arguments.level, arguments.enable.replace(",", " ").split())
    if not built.ok:
        return f"{built.reason}; see {kernel.folder}/build.log"
    sections = run(["size", "-A", "vmlinux.o"], kernel.folder).stdout
    code = sum(map(int, re.findall(rb"^\S*\.text\S* +(\d+)", sections, re.MULTILINE)))
    print(f"{cc}: {built.wall:.0f} s, {built.cpu:.0f} s of CPU time, {code // 1024} KiB of code")
    return kernel.boot()


def _check(arguments: argparse.Namespace) -> bool:
    if arguments.level not in ("2", "s"):
        raise SystemExit("Linux builds only at -O2 and -Os")
    sides = {"linux": arguments.cc, "peer": arguments.peer}
    return report({name: _fault(name, cc, arguments) for name, cc in sides.items() if cc})
