"""Cards on macOS, as non-activating panels. Tk there takes the focus whenever it shows a window."""

import math
import threading
from collections.abc import Sequence
from typing import Any

import AppKit
import Quartz
from PyObjCTools import AppHelper

from talon_model.hosts.desktop.screen import card
from talon_model.hosts.desktop.screen.card import Appearance, Caption, Card, Face, Plate, Surface, Work
from talon_model.hosts.os.desktop import Area
from talon_model.hosts.os.macos.desktop import area_of

_ENDLESS = 100_000
_FROM_THE_TOP = AppKit.NSStringDrawingUsesLineFragmentOrigin


class CocoaSurface(Surface):
    def __init__(self) -> None:
        self._application = AppKit.NSApplication.sharedApplication()
        self._application.setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)  # no Dock icon
        # App Nap would slow the timers of a program that is never in front.
        self._activity = AppKit.NSProcessInfo.processInfo().beginActivityWithOptions_reason_(
            AppKit.NSActivityUserInitiatedAllowingIdleSystemSleep, "Waiting for commands"
        )
        super().__init__(area_of(Quartz.CGMainDisplayID()))

    def card(self, title: str) -> Card:
        return _CocoaCard(title)

    def _loop(self) -> None:
        threading.Thread(target=self._relay, daemon=True).start()
        self._application.run()

    def _quit(self) -> None:
        self._application.stop_(None)
        # That takes effect only after the next event.
        make = AppKit.NSEvent.otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2_  # noqa: E501
        event = make(AppKit.NSEventTypeApplicationDefined, (0, 0), 0, 0, 0, None, 0, 0, 0)
        self._application.postEvent_atStart_(event, True)

    def _schedule(self, work: Work) -> None:
        AppHelper.callAfter(work)


class TalonModelCardView(AppKit.NSView):  # type: ignore[misc]
    """Objective-C has one namespace for all classes, hence the long name."""

    card: Card
    shapes: Sequence[Caption | Plate] = ()

    def isFlipped(self) -> bool:
        return True

    def acceptsFirstMouse_(self, event: Any) -> bool:
        return True

    def mouseDown_(self, event: Any) -> None:
        """Taken here, so that its `mouseUp_` comes here too."""

    def mouseUp_(self, event: Any) -> None:
        self.card.click(*self.convertPoint_fromView_(event.locationInWindow(), None))

    def mouseMoved_(self, event: Any) -> None:
        self.card.hover(*self.convertPoint_fromView_(event.locationInWindow(), None))

    def mouseExited_(self, event: Any) -> None:
        self.card.hover(-1, -1)

    def drawRect_(self, dirty: Any) -> None:
        _colour(self.card.themed(card.BACKGROUND)).set()
        AppKit.NSRectFill(self.bounds())
        for shape in self.shapes:
            if isinstance(shape, Caption):
                place = (shape.left, shape.top), (shape.wrap or _ENDLESS, _ENDLESS)
                styled = _styled(self.card, shape.text, shape.face, shape.colour)
                styled.drawWithRect_options_(place, _FROM_THE_TOP)
            else:
                _colour(self.card.themed(shape.colour)).set()
                AppKit.NSBezierPath.bezierPathWithRoundedRect_xRadius_yRadius_(
                    AppKit.NSMakeRect(*shape.box), shape.radius, shape.radius
                ).fill()
        _colour(self.card.themed(card.BORDER)).set()
        AppKit.NSFrameRect(self.bounds())


class _CocoaCard(Card):
    def __init__(self, title: str) -> None:
        # Without a title bar, it cannot take the keyboard either.
        style = AppKit.NSWindowStyleMaskBorderless | AppKit.NSWindowStyleMaskNonactivatingPanel
        self._panel = AppKit.NSPanel.alloc().initWithContentRect_styleMask_backing_defer_(
            AppKit.NSMakeRect(0, 0, 1, 1), style, AppKit.NSBackingStoreBuffered, False
        )
        self._panel.setLevel_(AppKit.NSStatusWindowLevel)
        self._panel.setHidesOnDeactivate_(False)
        self._panel.setCollectionBehavior_(
            AppKit.NSWindowCollectionBehaviorCanJoinAllSpaces
            | AppKit.NSWindowCollectionBehaviorFullScreenAuxiliary
        )
        self._view = TalonModelCardView.alloc().init()
        self._view.card = self
        tracked = AppKit.NSTrackingMouseMoved | AppKit.NSTrackingMouseEnteredAndExited
        tracked |= AppKit.NSTrackingActiveAlways | AppKit.NSTrackingInVisibleRect
        self._view.addTrackingArea_(
            AppKit.NSTrackingArea.alloc().initWithRect_options_owner_userInfo_(
                self._view.bounds(), tracked, self._view, None
            )
        )
        self._panel.setContentView_(self._view)
        self.name(title)
        super().__init__()

    def size_of(self, text: str, face: Face, wrap: int = 0) -> tuple[int, int]:
        room = wrap or _ENDLESS, _ENDLESS
        styled = _styled(self, text, face, card.TEXT)
        width, height = styled.boundingRectWithSize_options_(room, _FROM_THE_TOP).size
        return math.ceil(width), math.ceil(height)

    def name(self, title: str) -> None:
        self._panel.setTitle_(title)

    def hide(self) -> None:
        self._panel.orderOut_(None)

    def _system_appearance(self) -> Appearance:
        style = AppKit.NSUserDefaults.standardUserDefaults().stringForKey_("AppleInterfaceStyle")
        return Appearance(AppKit.NSFont.systemFontSize(), style == "Dark")

    def _paint(self, shapes: Sequence[Caption | Plate]) -> None:
        self._view.shapes = tuple(shapes)
        self._view.setNeedsDisplay_(True)

    def _appear(self, place: Area) -> None:
        # AppKit counts upwards from the foot of the main screen.
        foot = area_of(Quartz.CGMainDisplayID()).height - place.y - place.height
        self._panel.setFrame_display_(AppKit.NSMakeRect(place.x, foot, place.width, place.height), True)
        self._panel.orderFrontRegardless()


def _styled(drawn_on: Card, text: str, face: Face, colour: str) -> Any:
    fonts = AppKit.NSFont
    family = fonts.monospacedSystemFontOfSize_weight_ if face.fixed else fonts.systemFontOfSize_weight_
    weight = AppKit.NSFontWeightBold if face.bold else AppKit.NSFontWeightRegular
    attributes = {
        AppKit.NSFontAttributeName: family(drawn_on.appearance.points + face.larger_by, weight),
        AppKit.NSForegroundColorAttributeName: _colour(drawn_on.themed(colour)),
        AppKit.NSStrikethroughStyleAttributeName: int(face.struck),
        AppKit.NSUnderlineStyleAttributeName: int(face.underlined),
    }
    return AppKit.NSAttributedString.alloc().initWithString_attributes_(text, attributes)


def _colour(code: str) -> Any:
    red, green, blue = (part / 255 for part in bytes.fromhex(code.removeprefix("#")))
    return AppKit.NSColor.colorWithSRGBRed_green_blue_alpha_(red, green, blue, 1)
