"""A folder in which one compiler builds one project, as a plain user and with no network."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from process import Finished, run, stand_in_for_gcc, without_network

# Every workshop sees itself here, so that two of them write the same paths into their files.
INSIDE = Path("/srv")
OWN_PROCESSES_AND_MOUNTS = ("--pid", "--fork", "--kill-child", "--mount-proc")
ENDING_WITH_US = ("setpriv", "--pdeathsig=KILL")
AS_NOBODY = ("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
# A job in the background inherits ignored signals, which some tests send.
FRESH_START = ("env", "--ignore-environment", "--default-signal")
ENVIRONMENT = {
    "PATH": f"{INSIDE}/bin:/usr/bin:/bin",
    "HOME": str(INSIDE),
    "USER": "nobody",
    "LANG": "C.UTF-8",
    "JOBS": str(len(os.sched_getaffinity(0))),
}
SECONDS = 2 * 3600


class Workshop:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tree = folder / "tree"

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        shutil.chown(self.folder, "nobody")

    def add(self, name: str, source: Path) -> None:
        """Copies a folder in. The files keep their times, lest make regenerate some."""
        shutil.copytree(source, self.folder / name, symlinks=True, dirs_exist_ok=True)
        subprocess.run(["chown", "-R", "nobody:nogroup", self.folder / name], check=True)

    def use_compiler(self, cc: list[str], *last_flags: str) -> None:
        """Makes it `cc` and `gcc`, so that no helper program or nested build escapes it."""
        program, *flags = cc
        if not program.startswith("/usr/"):
            # It may lie where only root can reach it.
            shutil.copy(program, self.folder / "compiler")
            program = str(INSIDE / "compiler")
        words = [shlex.join([program, *flags]), '"$@"', *last_flags]
        stand_in_for_gcc(self.folder / "bin", f"exec {' '.join(words)}")

    def log(self, step: str) -> Path:
        return self.folder / f"{step}.log"

    def run(self, step: str, script: str) -> Finished:
        """Runs a script in the tree. Whatever it starts ends with it."""
        settings = [f"{name}={value}" for name, value in ENVIRONMENT.items()]
        work = shlex.join([*AS_NOBODY, *FRESH_START, *settings, "sh", "-ec", script])
        mounts = f"mount --bind {shlex.quote(str(self.folder))} {INSIDE} && mount -t tmpfs tmp /tmp"
        entry = f"{mounts} && cd {INSIDE}/tree && {work} >../{self.log(step).name} 2>&1"
        self._receipt(step).unlink(missing_ok=True)
        isolated = without_network(entry, *OWN_PROCESSES_AND_MOUNTS)
        done = run([*ENDING_WITH_US, *isolated], limit=SECONDS)
        if done.ok:
            self._receipt(step).write_text(script)
        elif done.stderr:
            with self.log(step).open("a") as log:
                log.write(done.stderr)
        return done

    def has_run(self, step: str, script: str) -> bool:
        """Whether this very script has succeeded here."""
        return self._receipt(step).exists() and self._receipt(step).read_text() == script

    def _receipt(self, step: str) -> Path:
        return self.folder / f"{step}.done"
