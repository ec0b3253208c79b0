"""Text for the page, which switches its language without help."""

from collections.abc import Callable

from opdiff.language.speech import Speech

Text = str | tuple[str, str]
"""The same in both languages, or English and Chinese."""


def both(say: Callable[[Speech], str]) -> Text:
    english, chinese = say(Speech("en")), say(Speech("zh"))
    return english if english == chinese else (english, chinese)


def measured(text: str) -> Text:
    return both(lambda speech: speech.measured(text))
