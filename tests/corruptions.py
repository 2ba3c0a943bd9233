"""Ways to make a true answer false, for texts of any kind."""

import re

OPPOSITES = [
    ("raises", "lowers"),
    ("raise", "lower"),
    ("rises", "falls"),
    ("steps up", "steps down"),
    ("too high", "too low"),
    ("too long", "too short"),
    ("that high", "that low"),
    ("would still", "would then"),
    ("or more", "or less"),
]
# Not inside a name, a quote or a longer number.
NUMBER = re.compile(r'(?<![\w.,"-])\d[\d,]*(?:\.\d+)?(?![\w"-])')


def corrupted(text):
    """Each with one direction turned, or one number far off."""
    for pair in OPPOSITES:
        for word, opposite in pair, pair[::-1]:
            for found in re.finditer(rf"\b{word}\b(?! values)", text):
                if not text.startswith(".", found.end()) or "or " not in word:
                    yield text[: found.start()] + opposite + text[found.end() :]
    for found in NUMBER.finditer(text):
        is_bound = re.match(r"[^.]{0,8} or less", text[found.end() :])
        is_bound = is_bound or text[: found.start()].endswith(("under ", "over "))
        if not is_bound and text[: found.start()].count('"') % 2 == 0:
            number = float(found[0].replace(",", ""))
            wrong = number / 2 if number >= 20 else 2 * number + 3
            yield f"{text[: found.start()]}{wrong:,.10g}{text[found.end() :]}"
