"""A search engine for one's own documents, which is saved as DIR/index.npz."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from embedbook.archives import load_arrays, save_arrays
from embedbook.cache import pack_strings, unpack_strings
from embedbook.errors import InputError, require_count
from embedbook.search.bm25 import Bm25
from embedbook.search.context import join_paragraphs
from embedbook.search.fusion import standardize
from embedbook.search.quantize import to_int8
from embedbook.search.stemming import stems
from embedbook.text.tokens import split_sentences
from embedbook.vectors.geometry import best

FORMAT_VERSION = 1
FILE = "index.npz"
# The weights that the study `search` chose on SQuAD, beside 1 for a sentence's own BM25.
PARAGRAPH, ENCODER, RERANKER = 1.5, 2.5, 2.5
SHORTLIST = 20
_LONGEST = 1000  # characters of a passage; a longer sentence is cut up


class Passage(NamedTuple):
    """Some text, and where it is from."""

    text: str
    file: str
    line: int


def _pieces(sentence: str) -> list[str]:
    if len(sentence) <= _LONGEST:
        return [sentence]
    import textwrap

    return textwrap.wrap(sentence, _LONGEST)


@dataclass(repr=False)
class Index:
    """Make one with `Index.build` or `Index.load`."""

    sentences: list[str]
    paragraph_of: np.ndarray
    files: list[str]
    places: np.ndarray  # for each paragraph, the number of its file and its first line
    by_sentence: Bm25
    by_paragraph: Bm25
    codes: np.ndarray  # the pretrained encoder's vectors in int8, or no columns
    steps: np.ndarray

    @classmethod
    def build(cls, paragraphs: Sequence[Passage], *, pretrained: bool = False) -> "Index":
        """Index each sentence of the paragraphs. `pretrained` also stores MiniLM's vectors."""
        sentences, places = [], []
        paragraph_of: list[int] = []
        files: dict[str, int] = {}
        for number, (text, file, line) in enumerate(paragraphs):
            places.append([files.setdefault(file, len(files)), line])
            for sentence in split_sentences(" ".join(text.split())):
                sentences += _pieces(sentence)
                paragraph_of += [number] * (len(sentences) - len(paragraph_of))
        by_sentence = Bm25(sentences, split=stems)
        by_paragraph = Bm25(join_paragraphs(sentences, paragraph_of), split=stems)
        vectors = np.zeros((len(sentences), 0), np.float32)
        if pretrained:
            from embedbook.search.pretrained import load_encoder

            vectors = load_encoder().embed(sentences)
        where = np.array(paragraph_of), list(files), np.array(places)
        return cls(sentences, *where, by_sentence, by_paragraph, *to_int8(vectors))

    @property
    def has_vectors(self) -> bool:
        """Whether it was built with the pretrained encoder."""
        return bool(self.codes.size)

    def search(
        self, query: str, k: int = 5, *, pretrained: bool = False
    ) -> list[tuple[Passage, float]]:
        """Up to `k` sentences and their scores. `pretrained` adds the encoder and the reranker."""
        require_count("k (--top)", k)
        if not stems(query):
            raise InputError("The query holds no words. Put a sentence in quotation marks.")
        around = self.by_paragraph.score_one(query)[self.paragraph_of]
        scores = standardize(self.by_sentence.score_one(query)) + PARAGRAPH * standardize(around)
        if pretrained and self.has_vectors:
            from embedbook.search.pretrained import load_encoder

            asked = load_encoder().embed([query])[0] * self.steps
            scores += ENCODER * standardize(np.einsum("nm,m->n", self.codes, asked))
        else:
            scores[around == 0] = -np.inf  # it shares no word
        rows = best(scores, max(k, SHORTLIST))
        rows = rows[np.isfinite(scores[rows])]
        found = scores[rows]
        if pretrained and len(rows):
            from embedbook.search.pretrained import Reranker

            found += RERANKER * Reranker().score([query], self.sentences, rows[None])[0]
        order = np.argsort(-found, kind="stable")[:k]
        return [(self._passage(rows[i]), float(found[i])) for i in order]

    def _passage(self, row: int) -> Passage:
        file, line = self.places[self.paragraph_of[row]].tolist()
        return Passage(self.sentences[row], self.files[file], line)

    def save(self, folder: str | Path) -> None:
        """Write DIR/index.npz, whole or not at all."""
        arrays = {
            name: getattr(self, name) for name in ("paragraph_of", "places", "codes", "steps")
        }
        arrays["text"] = pack_strings(self.sentences)
        for part in "by_sentence", "by_paragraph":
            arrays |= {f"{part}.{name}": a for name, a in getattr(self, part).arrays().items()}
        about = {"format": FORMAT_VERSION, "files": self.files}
        save_arrays(Path(folder) / FILE, arrays, about=about)

    @classmethod
    def load(cls, folder: str | Path) -> "Index":
        """Read what `save` or `embedbook index` wrote."""
        path = Path(folder).expanduser() / FILE
        if not path.is_file():
            raise InputError(f"There is no {path}. Name the folder that `embedbook index` wrote.")

        def bm25(part: str) -> Bm25:
            own = {n.removeprefix(part): a for n, a in arrays.items() if n.startswith(part)}
            return Bm25.from_arrays(own, stems)

        try:
            arrays, about = load_arrays(path)
            if about["format"] == FORMAT_VERSION:
                sentences = unpack_strings(arrays["text"])
                where = arrays["paragraph_of"], about["files"], arrays["places"]
                parts = bm25("by_sentence."), bm25("by_paragraph.")
                return cls(sentences, *where, *parts, arrays["codes"], arrays["steps"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is truncated, or is not an index. Index again.") from error
        raise InputError(f"{path} has index format {about['format']}. Upgrade embedbook.")
