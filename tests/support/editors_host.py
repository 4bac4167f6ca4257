"""The desktop host's effects in a process of their own, which a test can kill between any two of its moves.

Each line in is an effect, or the number of moves after which to print "move" and wait for a line.
"""

import json
import sys

from support.hands import Hands
from talon_model.base.errors import UserError
from talon_model.hosts.os.atspi.bus import Bus
from talon_model.hosts.os.x11.keyboard import XKeyboard

moves_left = -1


def counted(method):
    def call(*arguments, **named):
        global moves_left
        moves_left -= 1
        if moves_left == -1:
            print(json.dumps("move"), flush=True)
            sys.stdin.readline()
        return method(*arguments, **named)

    return call


if __name__ == "__main__":
    Bus.ask_all, XKeyboard.press = counted(Bus.ask_all), counted(XKeyboard.press)
    hands = Hands()
    window = hands.desktop.focused()
    for message in map(json.loads, sys.stdin):
        if message == "here":  # as a command keeps to the window in which it began
            window = hands.desktop.focused()
            continue
        if isinstance(message, int):
            moves_left = message
            continue
        try:
            reply = hands.do(window=window, **message)
        except UserError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)
