"""The engine's `Editor` on any host, with no phrase and no model between the test and the document."""

import re

from talon_model.base.errors import UserError
from talon_model.engine.call import Call
from talon_model.engine.host import Host, Opening
from talon_model.engine.run.target import Target
from talon_model.pipeline.changes.change import Change
from talon_model.pipeline.recipe import Recipe
from talon_model.pipeline.run import Attempt, Material, Output, Run


class Author:
    """`carry_out` takes an effect, and gives its reply or raises a `UserError`. A method is a command."""

    def __init__(self, engine, carry_out):
        self.engine, self.carry_out = engine, carry_out
        self.effects, self.notices = [], []

    def editor(self):
        def hear(message):
            if message and "id" in message:
                self.effects.append(message)
                try:
                    host.receive({"id": message["id"], **self.carry_out(message)})
                except UserError as error:
                    host.receive({"id": message["id"], "error": str(error)})
                except ConnectionError:
                    host.hang_up()

        host = Host(Opening(host="desktop", window=1), hear)
        editor = Call(self.engine, host).editor
        editor.report.notice = self.notices.append
        return editor

    def rewrite(self, answer, unit="paragraph", how="replace", meanwhile=lambda: None, **target):
        """As a model's answer about that unit would go in. `answer` may be a function of its words."""
        editor = self.editor()
        excerpt = editor.read(unit)
        text = answer(excerpt.words) if callable(answer) else answer
        run = Run(Attempt(Recipe(), Material(excerpt.words)), "", "", answer=text, intent="edit")
        meanwhile()
        return editor.write(Output(text, run), Target("paste", 1, excerpt, **target), how)

    def change(self, *pairs, **options):
        """Each is the first place that holds `old`, with its `new`."""
        editor = self.editor()
        document = editor.whole()
        changes = [Change(document.text.index(old), old, new) for old, new in pairs]
        return editor.change(document, changes, **options)

    def dictate(self, text):
        editor = self.editor()
        return editor.write(Output(text), editor.target("paste"), "replace")

    def undo(self):
        return self.editor().take_back().message

    def redo(self):
        return self.editor().make_again().message

    def finish(self):
        return self.editor().finish().message


def on_desktop(hands):
    def carry_out(message):
        return hands.do(**{name: value for name, value in message.items() if name != "id"})

    return carry_out


def outline(html):
    """Each editor's own HTML in the words of the tests, with no attribute but a link's target."""
    html = re.sub(r'<ol>(?=<li data-list="bullet")(.*?)</ol>', r"<ul>\1</ul>", html)
    html = re.sub(r'<a [^>]*?(href="[^"]*")[^>]*>', r"<a \1>", html)
    html = re.sub(r"<(?!a |img )(\w+) [^>]*>", r"<\1>", html)
    html = re.sub("</?span>", "", html).replace("strong>", "b>").replace("em>", "i>")
    return html.replace("<li><p>", "<li>").replace("</p></li>", "</li>").replace("<br></", "</")
