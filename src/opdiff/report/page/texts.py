"""Text for the page, which switches its language without help."""

from collections.abc import Callable

from opdiff.language.translator import Translator

Text = str | tuple[str, str]
"""The same in both languages, or English and Chinese."""


def both(say: Callable[[Translator], str]) -> Text:
    english, chinese = say(Translator("en")), say(Translator("zh"))
    return english if english == chinese else (english, chinese)


def measured(text: str) -> Text:
    return both(lambda t: t.measured(text))
