"""Answers a question that is a sum and nothing else: exactly where it can, and never at great cost."""

import math
import re
from collections.abc import Callable
from decimal import Context, Decimal, Overflow, Underflow
from fractions import Fraction
from functools import cache, reduce

from lark import Lark, Token, Tree, UnexpectedInput

from talon_model.ask.wording import WORDING
from talon_model.language.numbers import ORDINAL, read_ordinal, with_numbers
from talon_model.language.words import any_line, rewritten

_SYMBOLS = str.maketrans(
    {"×": " * ", "·": " * ", "÷": " / ", "²": "^2", "³": "^3", "√": " sqrt ", "π": " pi ", "$": ""}
    | {"½": " 1/2 ", "⅓": " 1/3 ", "¼": " 1/4 ", "¾": " 3/4 "}
)
_BEFORE_SUMS = re.compile(rf"^(?:{any_line(WORDING['before_sums'])}[:,]? )+")
_NO_SUMS = re.compile(any_line(WORDING["no_sums"]))
_ORDINAL_POWER = re.compile(rf"\b(?:raised )?to the ({ORDINAL})\b(?: power)?")
_ORDINAL_ROOT = re.compile(rf"\b({ORDINAL}) root(?: of)?\b")
# Standing alone, 1/2 is one number, so that "3 divided by 1/2" is 6.
_TOKEN = re.compile(
    r"(?<!\S)\d+/[1-9]\d*(?!\S)|(?:\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?|[a-z_]+|\S"
)
# A rounded result has more decimals, and its error would carry over.
_EXACT_RESULT = re.compile(r"-?\d{1,100}(?:\.\d{1,3})?")

_MOST_DIGITS, _SHOWN_DIGITS, _LONGEST_EXACT_DECIMALS = 1000, 10, 30
_TRUSTED_DIGITS = 40  # of a root or a logarithm, which is worked out to twice as many
_ROUGH = Context(2 * _TRUSTED_DIGITS, Emin=-_MOST_DIGITS, Emax=_MOST_DIGITS, traps=[Overflow, Underflow])
_OUT_OF_RANGE = "That number is too large or too small to work out here."
_IMPRECISE = "That needs more precision than I have, so I cannot give a result."


def answer_arithmetic(text: str, last_answer: str = "") -> str | None:
    """A sum may go on from the last answer: "times two", "half of that"."""
    text = rewritten(_BEFORE_SUMS.sub("", text), WORDING["around_sums"])
    answer = _worked_out(text)
    if answer is None and _EXACT_RESULT.fullmatch(last_answer):
        number = last_answer.replace("-", "negative ")
        continued, mentions = re.subn(r"\b(?:that|it)\b", number, text)
        if mentions or re.match(r"times|plus|minus|divided|multiplied|squared|cubed|[-+*/^]", text):
            return _worked_out(continued if mentions else f"{number} {text}")
    return answer


def _worked_out(text: str) -> str | None:
    if _NO_SUMS.fullmatch(text):
        return None
    text = _ORDINAL_POWER.sub(lambda found: f"^ {read_ordinal(found[1])}", text.translate(_SYMBOLS))
    text = _ORDINAL_ROOT.sub(lambda found: f"root {read_ordinal(found[1])} ;", text)
    text = rewritten(text, WORDING["sums"])
    words = _TOKEN.findall(text.replace("/", " / ") if len(text.split()) == 1 else text)
    # "Add one hundred and five" holds two numbers, though it could be read as one.
    for across_and in (True, False) if "and" in words else (True,):
        tokens = [token for token in with_numbers(words, across_and=across_and) if token not in ("the", ";")]
        expression = " ".join(f"{{{each}}}" if isinstance(each, Fraction) else each for each in tokens)
        if answer := _evaluated(expression):
            return answer
    return None


class _NoResult(ArithmeticError):
    """The message says why. With none, the words were no sum after all."""


class _Percent(Fraction):
    """Added to a plain number, it is a share of that number: 200 plus 10 percent is 220."""


def _evaluated(expression: str) -> str | None:
    """The result as it is written, or why there is none. None unless all of it is a sum with an operation."""
    try:
        tree = _parser().parse(expression)
    except UnexpectedInput:
        return None
    if isinstance(tree, Token):
        return None
    if tree.data in ("pi", "negate", "percent") and len([*tree.iter_subtrees()]) == 1:
        return None  # "-5" and "50%" are numbers, not sums
    working = _Working()
    try:
        number = working.written(working.value(tree))
        return f"{number}%" if tree.data == "as_percent" else number
    except ZeroDivisionError:
        return "That is undefined: you cannot divide by zero."
    except (Overflow, Underflow):
        return _OUT_OF_RANGE
    except _NoResult as reason:
        return str(reason) or None


@cache
def _parser() -> Lark:
    return Lark.open("arithmetic.lark", rel_to=__file__, parser="lalr")


class _Working:
    def __init__(self) -> None:
        self.exact = True

    def value(self, node: Tree[Token] | Token) -> Fraction:
        if isinstance(node, Token):
            return Fraction(node.strip("{}"))
        value = self._applied(node.data, [*map(self.value, node.children)])
        if max(abs(value.numerator), value.denominator) >= 10**_MOST_DIGITS:
            raise _NoResult(_OUT_OF_RANGE)
        return value

    def written(self, value: Fraction) -> str:
        """In full if its decimals end, else rounded. There are no separators, as it may be pasted."""
        digits = _SHOWN_DIGITS
        if self.exact:
            ends = 10**_LONGEST_EXACT_DECIMALS % value.denominator == 0
            digits = 2 * _MOST_DIGITS if ends else max(digits, len(str(abs(int(value)))) + 4)
        context = Context(prec=digits)
        number = context.divide(*value.as_integer_ratio()).normalize(context)
        return f"{number:f}" if -_SHOWN_DIGITS < number.adjusted() < digits else f"{number:e}"

    def _applied(self, operation: str, values: list[Fraction]) -> Fraction:
        if operation == "pi":
            self.exact = False
            return Fraction("3.14159265358979323846264338327950288419716939937510582097494459")
        a, b = values[0], values[-1]
        if operation in ("share", "discount") and a % 1 == 0 and not isinstance(a, _Percent):
            raise _NoResult  # "7 of 9"
        operations: dict[str, Callable[[], Fraction]] = {
            "add": lambda: reduce(self._add, values),
            "average": lambda: reduce(self._add, values) / len(values),
            "subtract": lambda: self._add(a, type(b)(-b)),
            "subtract_from": lambda: self._add(b, type(a)(-a)),
            "multiply": lambda: math.prod(values, start=Fraction(1)),
            "divide": lambda: a / b,
            "divide_into": lambda: b / a,
            "remainder": lambda: self._add(a + 0, -b * (a // b)),
            "negate": lambda: -a,
            "percent": lambda: _Percent(a / 100),
            "as_percent": lambda: 100 * a / b,
            "share": lambda: a * b,
            "discount": lambda: b - a * b,
            "square": lambda: a * a,
            "power": lambda: self._power(a, b),
            "root": lambda: self._power(b, 1 / a),
            "ln": lambda: self._ln(a),
            "logarithm": lambda: self._ln(b) / self._ln(a),
            "factorial": lambda: _factorial(a),
        }
        return operations[operation]()

    def _add(self, left: Fraction, right: Fraction) -> Fraction:
        if isinstance(right, _Percent):
            return _Percent(left + right) if isinstance(left, _Percent) else left * (1 + right)
        if not self.exact and abs(left + right) * 10**_TRUSTED_DIGITS < abs(left):
            raise _NoResult(_IMPRECISE)
        return left + right

    def _power(self, base: Fraction, exponent: Fraction) -> Fraction:
        top, degree = exponent.as_integer_ratio()
        if base < 0 and degree % 2 == 0:
            raise _NoResult("That is not a real number: a negative number has no real even root.")
        sign = -1 if base < 0 and top % 2 else 1
        root = size = abs(base)
        if 1 < degree < 100:
            wide = Context(_ROUGH.prec + len(str(size.numerator)) // degree)
            near = wide.power(wide.divide(*size.as_integer_ratio()), wide.divide(1, degree))
            root = Fraction(near).limit_denominator(10 ** (_TRUSTED_DIGITS // 2))
        digits = Fraction(math.log10(max(root.as_integer_ratio()))) * abs(top)
        if size in (0, 1) or (degree < 100 and digits < _MOST_DIGITS and root**degree == size):
            return sign * root**top
        if abs(exponent) > 10**_TRUSTED_DIGITS:
            raise _NoResult(_OUT_OF_RANGE)
        self.exact = False
        return sign * Fraction(_ROUGH.power(_decimal(size), _decimal(exponent)))

    def _ln(self, value: Fraction) -> Fraction:
        if value <= 0:
            raise _NoResult("That is undefined: a logarithm needs a positive number.")
        if 0 < abs(value - 1) * 10**_TRUSTED_DIGITS < 1:
            raise _NoResult(_IMPRECISE)
        self.exact = False
        return Fraction(_ROUGH.ln(_decimal(value)))


def _decimal(value: Fraction) -> Decimal:
    return _ROUGH.divide(*value.as_integer_ratio())


def _factorial(value: Fraction) -> Fraction:
    if value < 0 or value.denominator != 1:
        raise _NoResult("A factorial needs a whole number that is not negative.")
    return Fraction(math.factorial(min(value.numerator, _MOST_DIGITS)))  # that many is already out of range
