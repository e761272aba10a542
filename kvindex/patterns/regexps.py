"""Users' regular expressions. RE2 runs them in time linear in the text, and in bounded memory."""

import re
from functools import lru_cache
from typing import Any

from kvindex.patterns.lexer import PatternError, Place, shortened

_MAX_CHARACTERS, _MAX_BYTES = 2000, 2 << 20
_PARTS = re.compile(r"\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\]?|\\.|.")
_WORD_CHARACTER = r"\pL\pN\pM_"
# RE2's \w is ASCII only, and each word is searched as a line.
_RESPELLED = {r"\w": f"[{_WORD_CHARACTER}]", r"\W": f"[^{_WORD_CHARACTER}]", r"\A": "^", r"\z": "$", r"\Z": "$"}


def check_regexp(source: str, place: Place, for_words: bool) -> None:
    import re2

    if len(source) > _MAX_CHARACTERS:
        cause = f"expected a regular expression of at most {_MAX_CHARACTERS:,} characters"
        raise PatternError(place, cause, "List words in braces: {a b c}.")
    if for_words and not {" ", r"\s", r"\ "}.isdisjoint(_PARTS.findall(source)):
        remedy = r"For several words use a sequence, such as [/\d+/ ~0 mg]."
        raise PatternError(place, "expected a regular expression for one word, but this one has a space", remedy)
    try:
        compiled(source, whole_lines=False)
        compiled(source, whole_lines=True)
    except re2.error as error:
        detail = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        remedy = "The syntax is RE2's, which has no look-around or back-references."
        raise PatternError(place, f"expected a valid regular expression ({shortened(detail)})", remedy) from None


@lru_cache(maxsize=2048)
def compiled(source: str, whole_lines: bool) -> Any:
    """For UTF-8 bytes. Case is ignored, unless the expression opens with (?-i)."""
    import re2

    options = re2.Options()
    options.max_mem, options.case_sensitive, options.log_errors = _MAX_BYTES, False, False
    options.never_nl = options.never_capture = True
    source = "".join(map(_respelled, _PARTS.findall(source)))
    return re2.compile((f"(?m)^(?:{source})$" if whole_lines else source).encode(), options)


def _respelled(part: str) -> str:
    if part.startswith("["):
        return re.sub(r"\\.", lambda escape: _WORD_CHARACTER if escape[0] == r"\w" else escape[0], part)
    return _RESPELLED.get(part, part)
