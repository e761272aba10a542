"""One person at one document: what they may see of it, and the changes that they make."""

import zlib
from dataclasses import asdict, replace
from functools import cached_property
from typing import Annotated, Any, Literal

from flask import abort
from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy import select
from sqlalchemy.orm import joinedload

from kvindex.documents.document import Document
from kvindex.reports.output.wording import counted
from kvindex.server.access import current_user
from kvindex.server.store.collections import Item
from kvindex.server.store.database import db, now
from kvindex.server.store.reviews import (
    ACCEPTED,
    PROPOSED,
    REJECTED,
    Event,
    Review,
    Term,
    agreed,
    by_indexers,
    reviews_of,
)
from kvindex.server.workbench import concepts, record_terms, rights
from kvindex.server.workbench.routing import project_of

MAX_TERMS = 1000
_MAX_PROPOSAL_LENGTH = 200
_HISTORY_SHOWN = 100


class Choice(BaseModel):
    uri: str | None
    label: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    verdict: Literal["accepted", "rejected", "proposed"] | None
    major: bool = False
    subheadings: list[str] = Field([], max_length=100)


class Change(BaseModel):
    version: int  # of the review, as the page last saw it
    token: str = Field(min_length=1, max_length=100)
    action: Literal["decide", "undo", "finish", "reopen"]
    terms: list[Choice] = Field([], max_length=MAX_TERMS)


class Sitting:
    def __init__(self, item: Item, is_sign_off: bool) -> None:
        if is_sign_off:
            rights.require_reviser(item.collection)
        self.item, self.is_sign_off, self.user = item, is_sign_off, current_user()
        self.project = project_of(item.collection)
        # A reviser who also indexes is as blind as the others, except when signing off.
        self.is_blind = item.collection.blind and not is_sign_off
        self._reviews = reviews_of(db(), [item])[item.id]
        own = (each for each in self._reviews if is_sign_off or each.user_id == self.user.id)
        self.review = next((each for each in own if each.is_sign_off == is_sign_off), None)

    @cached_property
    def document(self) -> Document:
        return self.item.document

    @cached_property
    def record_terms(self) -> list[Term]:
        return [] if self.is_blind else record_terms.terms_in(self.document, self.project)

    @property
    def others(self) -> list[Review]:
        return [] if self.is_blind else [each for each in self._reviews if each.finished and each is not self.review]

    @property
    def terms(self) -> list[Term]:
        """Before the first change: the record's own terms, and for a sign-off what all the indexers agree on."""
        if self.review:
            return self.review.terms
        if not self.is_sign_off:
            return self.record_terms
        if not (reviews := by_indexers(self._reviews)):
            given = [*(Term(each.uri, each.label) for each in self.item.automatic), *self.record_terms]
        else:
            given = [*self.record_terms, *agreed(reviews, share=1)]
        return list({each.key: each for each in given}.values())

    @property
    def version(self) -> int:
        # What a review starts from can change too, when another indexer finishes.
        return self.review.version if self.review else -zlib.crc32(ascii(self.terms).encode())

    def state(self) -> dict[str, Any]:
        finished = bool(self.review and self.review.finished)
        return {
            "version": self.version,
            "decisions": [asdict(each) for each in self.terms],
            "finished": finished,
            "locked": self.item.signed,
            "can_reopen": finished and (self.is_sign_off or not self.item.signed),
            "can_undo": self._last_undoable() is not None,
            "history": [
                {"at": f"{each.at.isoformat()}Z", "who": each.user.name, "text": each.text} for each in self._history()
            ],
        }

    def apply(self, change: Change) -> dict[str, Any]:
        """The document must be locked, and the caller commits. Returns what to tell the page besides the state."""
        if self.item.signed and not (self.is_sign_off and change.action == "reopen"):
            abort(409, "The document has been signed off. Its reviser can reopen it.")
        if not self.review and change.action in ("undo", "reopen"):
            return {}
        review = self.review = self.review or self._begin()
        review.version, review.token = review.version + 1, change.token
        if change.action == "undo":
            return self._undo(review)
        if change.action == "decide":
            self._decide(review, change.terms)
        else:
            self._set_finished(review, change.action == "finish")
        return {}

    def _begin(self) -> Review:
        review = Review(document_id=self.item.id, user=self.user, is_sign_off=self.is_sign_off, version=0)
        for term in self.terms:
            review.hold(term)
        self.item.started += not self.is_sign_off
        db().add(review)
        db().flush()
        return review

    def _decide(self, review: Review, choices: list[Choice]) -> None:
        held = {each.key: each for each in review.terms}
        wanted = {term.key: term for term in (self._checked(each, held) for each in choices)}
        steps = [(held.get(key, Term(term.uri, term.label, None)), term) for key, term in wanted.items()]
        steps = [(before, after) for before, after in steps if before != after]
        for _, after in steps:
            review.hold(after)
        if len(review.decisions) > max(MAX_TERMS, len(held)):
            abort(400, f"A document can have at most {MAX_TERMS:,} decisions.")
        if steps:
            self._note(review, _describe(steps), [asdict(before) for before, _ in steps])

    def _checked(self, choice: Choice, held: dict[str, Term]) -> Term:
        if choice.uri is None:
            label = " ".join(choice.label.split())
            if choice.verdict not in (PROPOSED, None) or len(label) > _MAX_PROPOSAL_LENGTH or not label.isprintable():
                abort(400, f"A proposal is up to {_MAX_PROPOSAL_LENGTH} printable characters, and cannot be accepted.")
            if concepts.number_of(self.project, label) is not None:
                abort(400, "The vocabulary has this concept, so it cannot be proposed.")
            return Term(None, label, choice.verdict)
        if choice.verdict == PROPOSED:
            abort(400, "Only a term that the vocabulary lacks can be proposed.")
        # A term that a new edition has dropped can still be taken back.
        if choice.verdict != ACCEPTED and choice.uri in held:
            return Term(choice.uri, held[choice.uri].label, choice.verdict)
        number = concepts.required(self.project, choice.uri)
        uri, label, _ = self.project.vocabulary.heading(number, self.project.lang)
        if choice.verdict != ACCEPTED:
            return Term(uri, label, choice.verdict)
        had = held[uri].subheadings if uri in held else ()
        if refused := set(choice.subheadings).difference(had, concepts.subheadings_of(self.project, number)):
            abort(400, f"“{label}” cannot have the subheading “{min(refused)[:100]}”.")
        return Term(uri, label, ACCEPTED, choice.major, tuple(dict.fromkeys(choice.subheadings)))

    def _undo(self, review: Review) -> dict[str, Any]:
        if not (event := self._last_undoable()):
            return {}
        terms = [replace(Term(**each), subheadings=tuple(each["subheadings"])) for each in event.before]
        for term in terms:
            review.hold(term)
        event.undoable = False
        self._note(review, text := f"Undid: {event.text[0].lower()}{event.text[1:]}")
        return {"undone": {"text": text, "term": terms[0].key}}

    def _set_finished(self, review: Review, finished: bool) -> None:
        if finished == bool(review.finished):
            return
        review.finished = now() if finished else None
        if self.is_sign_off:
            self.item.signed = finished
        else:
            self.item.finished += 1 if finished else -1
        terms = counted(sum(each.verdict == ACCEPTED for each in review.decisions), "term")
        self._note(
            review, f"{'Signed off' if self.is_sign_off else 'Finished'} with {terms}" if finished else "Reopened"
        )

    def _note(self, review: Review, text: str, before: list[Any] | None = None) -> None:
        place = {"collection_id": self.item.collection_id, "review_id": review.id}
        db().add(Event(**place, user=self.user, text=text, before=before or [], undoable=bool(before)))

    def _last_undoable(self) -> Event | None:
        if not self.review:
            return None
        query = select(Event).where(Event.review_id == self.review.id, Event.undoable)
        return db().scalar(query.order_by(Event.id.desc()).limit(1))

    def _history(self) -> list[Event]:
        numbers = [each.id for each in [*self.others, self.review] if each]
        query = select(Event).where(Event.review_id.in_(numbers)).options(joinedload(Event.user))
        return list(db().scalars(query.order_by(Event.id.desc()).limit(_HISTORY_SHOWN)))


def _describe(steps: list[tuple[Term, Term]]) -> str:
    if [after.verdict for _, after in steps] == [REJECTED, ACCEPTED]:
        return f"Replaced “{steps[0][1].label}” with “{steps[1][1].label}”"
    text = "; ".join(_describe_one(*step) for step in steps)
    return text[0].upper() + text[1:]


def _describe_one(before: Term, after: Term) -> str:
    name = f"“{'/'.join([after.label, *after.subheadings])}”"
    if before.verdict != after.verdict:
        return f"{after.verdict or 'withdrew the decision on'} {name}{' as major' * after.major}"
    if before.major != after.major:
        return f"made {name} {'major' if after.major else 'minor'}"
    return f"changed the subheadings to {name}" if after.subheadings else f"removed the subheadings of {name}"
