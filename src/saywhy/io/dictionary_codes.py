"""Lists of codes and their meanings, in the ways that people type them into one cell."""

import re

Pairs = list[tuple[str, str]]

_QUOTES = "\"'“”‘’`"
_NUMBER = r"[-−]?\d+(?:\.\d+)?"
_SHORT = rf"(?:{_NUMBER}|[A-Za-z]{{1,3}}\d{{1,4}}|[A-Z]{{1,3}}|[a-z])"
_ANY = r"[^\s=:;,|<>!()][^\n=:;,|<>!()]{0,60}?"
# What may stand between a code and its meaning, and the codes that it may follow.
_MARKS = (
    (r" ?(?:=>|-+>|→|==?)", _ANY),
    (r" ?:", _ANY),
    (r" means ", _ANY),
    (r"(?: [-–—]+ | ?[–—](?!\d)|\t)", _ANY),
    (r"(?:(?<![a-z])-(?!year|month|day|star)(?=[^\W\d])|[)\]]|\.(?= ))", _SHORT),
    (r",(?=[^|\n]+[|\n])|(?<=\w),(?=[^|\n]+$)", _SHORT),  # as REDCap has it
    (rf" (?!(?:to|or|and|thru) )(?=[^\W\d]|[{_QUOTES}<>])", _NUMBER),
)
_AFTER = re.compile(rf"([^,;|\n()]+)\(({_SHORT})\)\s*(?:[,;|\n]|$)")  # as in "male (1), female (2)"
_ITEM = re.compile(r"(?i)(?:-- ?)?\b(?:value|code) (?=-?\d+ ?[:=])")
_EMBEDDED = re.compile(rf"(?<![\w.<>=-])[{_QUOTES}]?{_SHORT}[{_QUOTES}]? ?(?:=|:|means |[-–—] )")


def pairs_in(cell: str) -> Pairs:
    """Nothing for a cell that gives no meanings, such as a range or a bare list."""
    text = re.sub(r"\s+", _one_space, _ITEM.sub("\n", cell)).strip()
    text = text[1:-1].strip() if re.fullmatch(r"(?s)\{.*\}|\[[^]]*\]|\([^)]*\)", text) else text
    readings = [_split(text, *mark) for mark in _MARKS]
    if re.fullmatch(f"(?:{_AFTER.pattern})+", text[:2000]):
        readings.append([(code, _bare(meaning)) for meaning, code in _AFTER.findall(text)])
    if not (pairs := max(readings, key=len))[1:]:
        pairs = readings[0] or readings[2] or [one for one in pairs if _is_lone_code(text, *one)]
    pairs = [pair for pair in pairs if not re.match(r"(?i)(min|max)(imum)?$", pair[0])]
    return [pair[::-1] for pair in pairs] if _are_reversed(pairs) else pairs


def apart_from_codes(description: str) -> tuple[str, Pairs]:
    """From "Sex (1 = male, 2 = female)" to "Sex" and its codes."""
    description = _ITEM.sub("\n", description)
    for found in _EMBEDDED.finditer(description[:500]):
        before, listed = description[: found.start()], description[found.start() :]
        if before.count("(") > before.count(")"):
            listed = listed.rpartition(")")[0] or listed
        pairs = pairs_in(listed)
        if pairs[1:] or (pairs and re.match(rf"{_NUMBER} ?(=|means)", listed)):
            return re.sub(r"(?i)(\W|\b(from|where|with|coded( as)?))*$", _closed, before), pairs
    return description, []


def codes_in(cell: str) -> list[str]:
    """Of a cell such as "-9, 97-99" or "999 = refused"."""
    pairs = pairs_in(cell) if re.search("[=:]|means", cell) else []
    listed = [code for code, _ in pairs] or re.split(r"[,;|\n]| or | and ", cell)
    codes: list[str] = []
    for part in (_bare(re.sub(r"\(.*", "", part)).replace("−", "-") for part in listed):
        if ends := re.fullmatch(r"(-?\d{1,9}) ?(?:[-–]|to|thru|through) ?(-?\d{1,9})", part):
            low, high = sorted(map(int, ends.groups()))
            codes += map(str, range(low, high + 1)[:1000])
        elif part:
            codes.append(part)
    return codes


def _split(text: str, mark: str, code: str) -> Pairs:
    def item(code: str) -> str:
        return rf"\s*(?:[-*•] )?[(\[{_QUOTES}]?({code})[{_QUOTES}]?(?:{mark})"

    if not (first := re.match(item(code), text)):
        return []
    # A meaning may hold a comma, so only a code like the first begins an item after one.
    alike = next((like for like in (_NUMBER, _SHORT) if re.fullmatch(like, first[1])), code)
    after_comma = "" if mark.startswith(",") else rf"|,(?!\d{{3}}\b){item(alike)}"
    parts = re.split(rf"(?:^|[;|\n•]){item(code)}{after_comma}", text)
    parts = [part for part in parts if part is not None]
    if len(parts) == 3 and not mark.startswith(",") and alike != _ANY:
        # In "1 under 5 years" the 5 is no code.
        is_spaced = code == _NUMBER and not re.match(
            rf"\S+ [A-Z{_QUOTES}].* \d+ [A-Z{_QUOTES}][a-z]", text
        )
        parts = parts if is_spaced else re.split(rf"(?:^|[ /]){item(alike)}", text)
    pairs = zip(parts[1::2], parts[2::2], strict=True)
    found = [(_bare(code).replace("−", "-"), _bare(meaning)) for code, meaning in pairs]
    is_of_amounts = code == _NUMBER and len({one.rstrip("s") for _, one in found}) < len(found)
    return [] if is_of_amounts else [pair for pair in found if all(pair)]


def _one_space(spaces: re.Match[str]) -> str:
    return next((kind for kind in "\n\t" if kind in spaces[0]), " ")


def _bare(text: str) -> str:
    text = re.sub(r"(?:[\s,;|/]|\.{3}|…| (?:and|or|to)\b)*$", "", " ".join(text.split()))
    return text[1:-1] if text[1:] and text[0] in _QUOTES and text[-1] in _QUOTES else text


def _closed(ending: re.Match[str]) -> str:
    return "".join(mark for mark in ending[0] if mark in ")?%")


def _is_lone_code(text: str, code: str, meaning: str) -> bool:
    """Unlike "0 - 100", "range: wide" and "5 digits"."""
    is_marked = re.match(rf"{_SHORT} ?[:–—-] ?[^\W\d]{{2}}", text)
    return bool(is_marked and re.search(r"\d", code))


def _are_reversed(pairs: Pairs) -> bool:
    """As in "male = 1, female = 2"."""
    codes, meanings = [[pair[side] for pair in pairs] for side in (0, 1)]
    are_short = all(re.fullmatch(rf"{_NUMBER}|[A-Za-z]", meaning) for meaning in meanings)
    return are_short and any(re.search(r"[^\W\d][a-z]|\w [^\W\d]", code) for code in codes)
