"""Analysed words, remembered from one batch to the next. Most of a batch's words have been seen before."""

from functools import lru_cache
from threading import Lock

import numpy as np

from kvindex.base.arrays import Array
from kvindex.text.characters import hash_spans, texts_of
from kvindex.text.languages import Language
from kvindex.text.words import Words

_SLOT_BITS = 18  # at most about 30 MB for a language
_FIELDS = {
    "form": "u8", "spelling": "u8", "stem": "u8", "length": "i4",
    "stop": "?", "capitalised": "?", "acronym": "?", "unspaced": "?",
}  # fmt: skip


def words_at(codes: Array, starts: Array, ends: Array, language: Language) -> Words:
    """What `Words.analyze` gives for these spans."""
    memory, keys = _memory_of(language), hash_spans(codes, starts, ends)
    records, stems = memory.read(keys)
    if len(new := np.flatnonzero(records["key"] != keys)):
        words = Words.analyze(texts_of(codes, starts[new], ends[new]), language)
        records["key"][new], stems[new] = keys[new], words.stem_texts
        for name in _FIELDS:
            records[name][new] = getattr(words, name)
        memory.write(records.take(new), stems[new])
    return Words(language, stems.tolist(), **{name: records[name].copy() for name in _FIELDS})


class _Memory:
    """A word has one slot, chosen by its hash, and displaces the word there. A dictionary is too slow to pay."""

    def __init__(self) -> None:
        self._records = np.zeros(1 << _SLOT_BITS, [("key", "u8"), *_FIELDS.items()])
        self._stems = np.empty(1 << _SLOT_BITS, object)
        self._lock = Lock()

    def read(self, keys: Array) -> tuple[Array, Array]:
        slots = _slots(keys)
        with self._lock:
            return self._records.take(slots), self._stems.take(slots)

    def write(self, records: Array, stems: Array) -> None:
        slots = _slots(records["key"])
        with self._lock:
            self._records.put(slots, records)
            self._stems.put(slots, stems)


@lru_cache(maxsize=8)
def _memory_of(language: Language) -> _Memory:
    return _Memory()


def _slots(keys: Array) -> Array:
    return (keys >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
