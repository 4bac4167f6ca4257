"""`./check windows`: runs tests with Windows's Python and wheels, under Wine, on a display of their own.

Arguments go to pytest. Unless one names a file or folder, tests/windows/acceptance.py is run.
"""

import getpass
import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock
from scripts.check_platforms import ROOT, System, pip_options

from talon_model.base.locations import APPLICATION, CERTIFICATE_VARIABLES, cache_folder

WINDOWS = System("Windows", "3.12", "win32", "AMD64", ("win_amd64",))
LOCK = ROOT / "requirements-dev.lock"
PREFIX = Path(cache_folder(), "wine")
DRIVE = PREFIX / "drive_c"
# With a space, as in many a user's name.
PYTHON, CHECKOUT = DRIVE / "Python", DRIVE / "talon model"
LOCAL_DATA = DRIVE / "users" / getpass.getuser() / "AppData/Local"
VENV = CHECKOUT / ".venv"
SOURCES = ("GPT", "lib", "lists", "locks", "scripts", "tests", "model.cmd", "pyproject.toml", "*.lock")
# On Wine's versions of these, numpy dies and llama.cpp's server stalls.
MICROSOFTS_OWN = "ucrtbase,msvcp140,vcruntime140,vcruntime140_1,vcomp140"
# Each program, and its package.
PROGRAMS = {"wine": "wine wine64", "Xvfb": "xvfb", "openbox": "openbox", "ld": "binutils"}


def main(arguments: list[str]) -> int:
    if missing := [package for program, package in PROGRAMS.items() if not shutil.which(program)]:
        sys.exit(f"`./check windows` needs these packages, by their Debian names: {' '.join(missing)}")
    if not any((ROOT / argument.partition("::")[0]).exists() for argument in arguments):
        arguments = ["tests/windows/acceptance.py", *arguments]
    DRIVE.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{PREFIX}.lock"), wine_session():
        if not (PREFIX / "ready").exists():
            make_prefix()
        copy_sources()
        if not (stamp := VENV / LOCK.name).exists() or stamp.read_bytes() != LOCK.read_bytes():
            make_venv()
        # A first start would otherwise compile all this within the engine's time limit.
        in_wine(VENV / "Scripts/python.exe", "-c", "import talon_model.engine.__main__")
        return in_wine(VENV / "Scripts/python.exe", "-X", "utf8", "-m", "pytest", *arguments, must_work=False)


@contextmanager
def wine_session() -> Iterator[None]:
    """Sets this process's environment. Nothing that was started outlives it."""
    for name in "WAYLAND_DISPLAY", "TMPDIR", "PYTHONPATH":
        os.environ.pop(name, None)
    os.environ |= {name: f"Z:{os.environ[name]}" for name in CERTIFICATE_VARIABLES if name in os.environ}
    os.environ |= {
        "WINEPREFIX": str(PREFIX),
        "WINEARCH": "win64",
        "WINEDEBUG": "-all",
        # Nothing asks for Mono or Gecko or writes menus.
        "WINEDLLOVERRIDES": f"mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;{MICROSOFTS_OWN}=n,b",
        "WINEPATH": f"{on_drive(PYTHON)};{on_drive(PYTHON / 'Library/bin')}",
        "TCL_LIBRARY": on_drive(PYTHON / "Library/lib/tcl8.6"),
        "TK_LIBRARY": on_drive(PYTHON / "Library/lib/tk8.6"),
    }
    with ExitStack() as started:

        def start(*command: str) -> "subprocess.Popen[bytes]":
            process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            started.enter_context(process)
            started.callback(process.terminate)
            return process

        display = start("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp").stdout
        assert display
        os.environ["DISPLAY"] = f":{int(display.readline())}"
        start("openbox")
        started.callback(subprocess.run, ["wineserver", "-k"])
        yield


def make_prefix() -> None:
    print(f"Making a Windows in {PREFIX}, once", flush=True)
    if not shutil.which("micromamba"):
        sys.exit("Windows's Python comes from conda-forge. Install micromamba, and run this again.")
    shutil.rmtree(PYTHON, ignore_errors=True)
    packages = "--platform", "win-64", "-c", "conda-forge", f"python={WINDOWS.python}", "tk"
    on_linux("micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, *packages)
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)  # Wine would take it for `Lib`
    (PYTHON / "DLLs/_wmi.pyd").unlink()  # Wine's WMI aborts `platform`
    # On Linux, micromamba writes its prefix into this library as if it were text, which breaks it.
    record = json.loads(next(PYTHON.glob("conda-meta/python-3*.json")).read_bytes())
    shutil.copyfile(Path(record["extracted_package_dir"], "DLLs/_tkinter.pyd"), PYTHON / "DLLs/_tkinter.pyd")
    in_wine("wineboot", "--init")
    in_wine("winecfg", "-v", "win10")
    # Wheels written in Rust need this function, which Wine 8 has only under an older name.
    library, exports = DRIVE / "windows/system32/bcryptprimitives.dll", PREFIX / "exports.def"
    if not library.exists():
        exports.write_text("LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        on_linux("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, exports)
    # The models that this computer has are not downloaded again.
    (LOCAL_DATA / APPLICATION).mkdir(parents=True, exist_ok=True)
    for name in "downloads", "entailment", "models", "speech":
        Path(cache_folder(), name).mkdir(exist_ok=True)
        (LOCAL_DATA / APPLICATION / name).unlink(missing_ok=True)
        (LOCAL_DATA / APPLICATION / name).symlink_to(Path(cache_folder(), name))
    (PREFIX / "ready").touch()


def copy_sources() -> None:
    """Compiled files stay where their source is unchanged, since a copy keeps its time."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *SOURCES]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    wanted = {CHECKOUT / name: ROOT / name for name in names if (ROOT / name).is_file()}
    for folder in SOURCES:
        for old in (CHECKOUT / folder).rglob("*"):
            if old.is_file() and old.suffix != ".pyc" and old not in wanted:
                old.unlink()
    for copy, source in wanted.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, copy)


def make_venv() -> None:
    """What model.cmd would set up. pip is far too slow under Wine, so Linux's own unpacks the wheels."""
    print("Installing the packages for Windows, once", flush=True)
    shutil.rmtree(VENV, ignore_errors=True)
    in_wine(PYTHON / "python.exe", "-m", "venv", "--without-pip", VENV)
    packages, options = VENV / "Lib/site-packages", pip_options(LOCK, WINDOWS, PREFIX)
    options += ["--no-compile", "--ignore-requires-python"]  # both would go by this Python's version
    on_linux(sys.executable, "-m", "pip", "install", "--quiet", "--target", packages, *options)
    (packages / "talon_model.pth").write_text("../../../lib\n")
    for lock in ROOT / "requirements.lock", LOCK:
        shutil.copyfile(lock, VENV / lock.name)


def on_drive(path: Path) -> str:
    return "C:\\" + str(path.relative_to(DRIVE)).replace("/", "\\")


def on_linux(*command: str | Path) -> None:
    environment = os.environ | {
        name: os.environ[name].removeprefix("Z:") for name in CERTIFICATE_VARIABLES if name in os.environ
    }
    if subprocess.run(command, env=environment).returncode:
        sys.exit(f"{command[0]} failed. Mend what it names above, and run this again.")


def in_wine(*command: str | Path, must_work: bool = True) -> int:
    words = [on_drive(word) if isinstance(word, Path) else word for word in command]
    # Python under Wine cannot write to a Unix file. Wine's services inherit the pipe, and keep it open.
    reading, writing = os.pipe()
    threading.Thread(target=relay, args=[reading], daemon=True).start()
    folder = CHECKOUT if CHECKOUT.exists() else DRIVE
    finished = subprocess.run(
        ["wine", *words], stdin=subprocess.DEVNULL, stdout=writing, stderr=writing, cwd=folder
    )
    os.close(writing)
    if finished.returncode and must_work:
        sys.exit(f"`{' '.join(words)}` failed under Wine. To start afresh, delete {PREFIX}.")
    return finished.returncode


def relay(pipe: int) -> None:
    while data := os.read(pipe, 1 << 16):
        os.write(sys.stdout.fileno(), data)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
