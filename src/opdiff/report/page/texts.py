"""Text for the page, which switches its language without help."""

from collections.abc import Callable

from opdiff.language.text import Condition, Text
from opdiff.language.translator import Translator

Bilingual = str | tuple[str, str]
"""The same in both languages, or English and Chinese."""
_ENGLISH, _CHINESE = Translator("en"), Translator("zh")


def both(say: Callable[[Translator], str]) -> Bilingual:
    english, chinese = say(_ENGLISH), say(_CHINESE)
    return english if english == chinese else (english, chinese)


def worded(said: str | Text | Condition) -> Bilingual:
    return both(lambda t: t(said))
