import math
import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.asking import route
from talon_model.ask.arithmetic import answer_arithmetic
from talon_model.ask.conversation import Event
from talon_model.ask.routing import Routed

SUMS = {
    "128 * 64": "8192",
    "the average of 4 8 and 15": "9",
    "sum of 3 9 10.5 and 27": "49.5",
    "split 120 between four people": "30",
    "What's 128 × 64?": "8192",
    "one twenty eight times sixty-four": "8192",
    "twenty percent of a thousand": "200",
    "square root of 36": "6",
    "the square root of sixteen plus nine": "13",
    "the square of 3 plus 4": "13",
    "cube root of -27": "-3",
    "fifth root of 32": "2",
    "square root of 2": "1.414213562",
    "square root of 9/4": "1.5",
    "2 plus 2 times 3": "8",
    "2(3+4)": "14",
    "open paren 2 plus 3 close paren times 4": "20",
    "2^3^2": "512",
    "-3^2": "-9",
    "negative three squared": "9",
    "5 minus negative 3": "8",
    "two to the twenty fifth": "33554432",
    "2 to the power of 100": str(2**100),
    "4 to the one half power": "2",
    "2**-1": "0.5",
    "what is 5!?": "120",
    "twenty factorial": str(math.factorial(20)),
    "0.1 + 0.2": "0.3",
    "three point one four times two": "6.28",
    "point oh five times 100": "5",
    "1,000 * 1,000": "1000000",
    "two and a half million divided by a hundred": "25000",
    "half of a million": "500000",
    "two thirds of 90": "60",
    "1 1/2 + 2": "3.5",
    "3 divided by 1/2": "6",
    "8/2/2": "2",
    "560 divided by 3": "186.6666667",
    "10^15 / 3": "333333333333333.3333",
    "one hundred and five plus six": "111",
    "add one hundred and five": "105",
    "subtract 100 from 12": "-88",
    "the average of 2, 4, and 9": "5",
    "how many times does 8 go into 2000": "250",
    "the remainder when 17 is divided by 5": "2",
    "10 % 3": "1",
    "200 plus 10 percent": "220",
    "10% + 20% + 30%": "0.6",
    "30% off 235": "164.5",
    "a 15% tip on $40": "6",
    "what percent of 50 is 10": "20%",
    "3/8 as a percentage": "37.5%",
    "log base 2 of 1024": "10",
    "log of 1": "0",
    "two times pi": "6.283185307",
    "1.0001^100000": "22015.45605",
    "(1 + 1/1000000000000)^1000000000000": "2.718281828",
    "1^(9^9)": "1",
    "(2^3000)^(1/3)": str(2**1000),
    "sqrt(10^20 + 1) - 10^10": "5e-11",
}


@pytest.mark.parametrize(("question", "answer"), SUMS.items())
def test_a_sum_gets_the_bare_number(question, answer):
    assert route(question) == Routed("math", answer)


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("1/0", "divide by zero"),
        ("five divided by zero", "divide by zero"),
        ("0^-1", "divide by zero"),
        ("7 mod 0", "divide by zero"),
        ("square root of negative four", "not a real number"),
        ("2.5!", "whole number"),
        ("log of 0", "undefined"),
        ("9**9**9", "too large"),
        ("9**9**9**9**9", "too large"),
        ("a billion factorial", "too large"),
        ("0.5^5000", "too small"),
        ("sqrt(10^60 + 1) - 10^30", "precision"),
        ("9" * 5000 + " * 2", "too long"),
        ("(" * 3000 + "1+1" + ")" * 3000, "too long"),
    ],
    ids=lambda value: value[:30],
)
def test_a_sum_without_a_result_is_explained(question, reason):
    routed = route(question)
    assert routed.route == "math"
    assert reason in routed.answer


@pytest.mark.parametrize(
    "question",
    [
        *("what is 9/11", "what is 24/7", "1939-1945", "2020-01-05", "12/25/2026", "555-1234", "1920x1080"),
        *(
            "is 5 less than 10",
            "what is 42",
            "what is pi",
            "what is 50%",
            "what is -5",
            "7 of 9",
            "what is 007 + 1",
            "3,5 + 1",
        ),
        *("2x-3", "2x + 3 = 7", "1/0 in python", "convert 5 miles to km", "5 feet times 3 inches"),
        *("a million and a half times 2", "the difference between 401 and 403", "three into four"),
        "__import__('os').getcwd()",
    ],
)
def test_what_only_looks_like_a_sum_is_left_to_the_model(question):
    assert route(question) == Routed("general")


@pytest.mark.parametrize(
    ("question", "answer"),
    [("times two", "-24"), ("divide that by 4", "-3"), ("what is that squared", "144")],
)
def test_a_sum_goes_on_from_the_last_answer(question, answer):
    assert route(question, [Event("asked", "3 - 15"), Event("answered", "-12")]).answer == answer


def test_a_rounded_answer_is_not_built_on():
    assert route("times 3", [Event("answered", "186.6666667")]).route != "math"


SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
SMALL += " sixteen seventeen eighteen nineteen"
TENS = "- - twenty thirty forty fifty sixty seventy eighty ninety"


def in_words(number):
    for size, name in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            count, rest = divmod(number, size)
            return f"{in_words(count)} {name}" + (f" {'and ' * (rest < 100)}{in_words(rest)}" if rest else "")
    if number < 20:
        return SMALL.split()[number]
    return TENS.split()[number // 10] + (f" {in_words(number % 10)}" if number % 10 else "")


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10**12 - 1), st.integers(0, 10**6), st.integers(0, 999))
def test_spoken_sums_agree_with_python(first, second, third):
    question = f"{in_words(first)} minus {in_words(second)} times {in_words(third)}"
    assert route(question).answer == str(first - second * third)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 10**30), st.integers(2, 9))
def test_roots_of_powers_are_exact(number, degree):
    assert route(f"{number**degree} ^ (1/{degree})").answer == str(number)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 10**20), st.integers(1, 10**20))
def test_a_quotient_is_right_to_ten_digits(top, bottom):
    exact = Fraction(top, bottom)
    assert abs(Fraction(route(f"{top} over {bottom}").answer) - exact) <= exact * Fraction(5, 10**10)


PIECES = (
    "0 1 2 0.5 999 1e300 1e-300 1/3 pi + - * / ^ ! % ( ) of off sqrt ln mod half negative and point million"
)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=7))
def test_any_string_of_operations_is_answered_or_passed_on(pieces):
    answer = answer_arithmetic(" ".join(pieces))
    assert answer is None or re.fullmatch(r"-?[\d.]+(e[-+]\d+)?|(That|A factorial) .*\.", answer)
