"""`./check wayland`: runs tests/wayland/acceptance.py under Mutter and Sway. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys

from scripts.check_platforms import ROOT

# Each program that the other tests do not need, and its Debian package.
PROGRAMS = {
    "mutter": "mutter",
    "Xwayland": "xwayland",
    "gnome-text-editor": "gnome-text-editor",
    "kgx": "gnome-console",
    "sway": "sway",
    "wtype": "wtype",
    "wl-paste": "wl-clipboard",
}


def main(arguments: list[str]) -> int:
    if subprocess.run(["sh", "scripts/system_packages.sh"], cwd=ROOT).returncode:
        return 1
    missing = [package for program, package in PROGRAMS.items() if not shutil.which(program)]
    if missing and not install(missing):
        sys.exit(f"`./check wayland` needs these packages, by their Debian names: {' '.join(missing)}")
    command = [sys.executable, "-m", "pytest", "tests/wayland/acceptance.py", *arguments]
    return subprocess.run(command, cwd=ROOT).returncode


def install(packages: list[str]) -> bool:
    """False where that would take a password, or another package manager."""
    as_root = [] if os.getuid() == 0 else ["sudo", "-n"]
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if not shutil.which("apt-get") or not shutil.which(apt[0]):
        return False
    commands = [*apt, "update"], [*apt, "install", "-y", "--no-install-recommends", *packages]
    return all(subprocess.run(command, stdout=subprocess.DEVNULL).returncode == 0 for command in commands)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
