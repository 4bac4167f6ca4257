"""Records docs/images/demo.gif and popup.png: the real commands, in a real Chromium. Needs ImageMagick.

The model is a scripted server, so that every recording is the same.
"""

import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs/images"

STYLE = """
body { margin: 0; background: #e9edf4; font: 18px/1.55 'Nimbus Sans', Arial, sans-serif; color: #1d2433 }
#said { position: fixed; top: 120px; width: 100%; height: 84px; background: #1b1f27; color: #fff;
    font-size: 30px; line-height: 90px; text-align: center; white-space: pre }
#said small { color: #aab3c5; font-size: 19px }
#mail { position: fixed; top: 232px; left: 40px; width: 520px; background: #fff; border: 1px solid #cdd5e2;
    border-radius: 12px }
#mail header { padding: 11px 26px; border-bottom: 1px solid #e1e6ef }
#mail header i { display: inline-block; width: 80px; font-style: normal; color: #6b7689 }
#letter { padding: 6px 26px; outline: none }
"""
PAGE = f"""<div id=mail><header><i>To</i>Sam Okafor</header><header><i>Subject</i>Spring launch</header>
<div id=letter contenteditable spellcheck=false><p>Hi Sam,</p><p>The <b>new catalogue</b>
is in <a href="http://127.0.0.1/plan">this document</a>.</p>
<ul><li>Print run: 2,000 copies</li><li>Launch: 14 April</li></ul>
<p>Thanks,<br>Ana</p></div></div><div id=said></div><style>{STYLE}</style>"""
REPLY = "Could you send me your notes by Friday?\n--- META ---\nTurned the order into a request."
# What is said, a remark, and the seconds for which it shows.
SCENES = [
    ("", "Real commands in Chromium, with a scripted model.", 2),
    ("model dictate send me your notes by Tuesday period", "", 3),
    ("model change Tuesday to Friday", "exact, with no model", 3),
    ("model make the sentence about notes more polite", "", 4),
    ("model show changes", "bold, link and list stay", 4),
    ("model undo", "", 3),
]


def record(folder: Path, programs: Any, home: Any) -> None:
    desktop = programs.desktop
    home.env |= desktop.variables
    home.say("cancel", None, "--desktop")  # which switches accessibility on
    browser = programs.chromium
    desktop.xdotool("windowmove", browser.window, 0, 0, "windowsize", browser.window, 1280, 800)
    browser.show(PAGE.replace("\n", " ")).run("(field = letter).focus()")
    browser.select("this document.", caret=True)
    left, top = browser.run("[screenX + (outerWidth - innerWidth) / 2, screenY + outerHeight - innerHeight]")
    top += 120  # where the caption begins
    crop = f"{1280 - 2 * round(left)}x{770 - top}+{round(left)}+{top}"
    frames: list[object] = []
    for number, (phrase, remark, seconds) in enumerate(SCENES):
        caption = (f"“{phrase}”   " if phrase else "") + f"<small>{remark}</small>"
        if phrase == "model show changes":  # the popup keeps clear of the caret, and must be in the picture
            browser.select("Hi", caret=True)
        browser.run(f"said.innerHTML = `{caption}`")
        if phrase and (result := home.say(phrase, None, "--desktop"))["status"] not in ("done", "waiting"):
            sys.exit(f"'{phrase}' failed: {result['message']}")
        time.sleep(1.5)
        desktop.output("import", "-window", "root", "-crop", crop, "+repage", folder / f"{number}.png")
        frames += ["-delay", 100 * seconds, folder / f"{number}.png"]
    convert(*frames, "+dither", "-colors", 128, "-layers", "optimize", "-loop", 0, IMAGES / "demo.gif")
    convert(folder / "4.png", "+dither", "-colors", 128, "-strip", IMAGES / "popup.png")


def convert(*arguments: object) -> None:
    subprocess.run(["convert", *map(str, arguments)], check=True)


def main() -> None:
    sys.path.insert(0, str(ROOT / "tests"))
    support = {name: import_module(f"support.{name}") for name in ("home", "model_server", "programs")}
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name,
        support["model_server"].ModelServer(REPLY) as server,
    ):
        folder = Path(name)
        programs, home = support["programs"].Programs(folder), support["home"].Home(folder / "home", server)
        try:
            record(folder, programs, home)
        finally:
            home.quit()
            programs.close()


if __name__ == "__main__":
    main()
