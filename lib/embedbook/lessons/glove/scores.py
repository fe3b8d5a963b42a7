"""Chapter 3's comparisons: the four word methods, and the two recorded studies."""

from collections.abc import Mapping, Sequence

import numpy as np

from embedbook.datasets import load_analogies, load_word_pairs
from embedbook.evaluation import (
    AnalogyResult,
    Score,
    analogy_accuracy,
    paired_difference,
    word_similarity,
)
from embedbook.page import say, table
from embedbook.plots import glove as figures
from embedbook.plots.studies import intervals
from embedbook.studies import load_study
from embedbook.vectors import WordVectors

__all__: list[str] = []

METHODS = {"PPMI-SVD": "ppmi", "CBOW": "cbow", "Skip-gram": "skipgram", "GloVe": "glove"}
RATINGS = {"WordSim-353": "wordsim353", "SimLex-999": "simlex999"}
PIECES = ["No biases", "No f(x)", "No 1/d", "W alone"]
Panels = dict[str, dict[str, Score]]


def analogy_table(words: Sequence[str], choices: Mapping[str, np.ndarray]) -> dict[str, Score]:
    """Show and return the accuracy of each matrix of vectors."""
    questions, accuracy = load_analogies(), {}
    for name, matrix in choices.items():
        accuracy[name] = analogy_accuracy(WordVectors(words, matrix), questions).total
    rows = [[name, f"{score:.1%}"] for name, score in accuracy.items()]
    table(["Vectors", "Analogies right (95% interval)"], rows)
    return accuracy


class Scoreboard:
    """Each of `METHODS` on analogies and on two sets of people's ratings."""

    def __init__(self, methods: Mapping[str, WordVectors]) -> None:
        self.methods, self.questions = methods, load_analogies()
        self.analogies: dict[str, AnalogyResult] = {}
        self.scores: Panels = {title: {} for title in ["Analogies", *RATINGS]}
        for name, vectors in methods.items():
            self.analogies[name] = analogy_accuracy(vectors, self.questions)
            self.scores["Analogies"][name] = self.analogies[name].total
            for title, test in RATINGS.items():
                self.scores[title][name] = word_similarity(vectors, load_word_pairs(test))

    def draw(self) -> None:
        """A bar for each method on each test."""
        figures.scoreboard(self.scores, [METHODS.get(name, "untrained") for name in self.methods])

    def show_details(self) -> None:
        """The kinds of analogy, the test halves, and GloVe's gap from skip-gram."""
        test_half = set(load_analogies("test"))
        held_out = np.array([question in test_half for question in self.questions])
        test_pairs = load_word_pairs("wordsim353", "test")
        rows = []
        for name, result in self.analogies.items():
            on_test = result.correct[held_out & result.covered].mean()
            shares = [f"{x:.1%}" for x in (result.semantic.value, result.syntactic.value, on_test)]
            rows.append([name, *shares, word_similarity(self.methods[name], test_pairs).value])
        columns = ["Method", "Semantic", "Syntactic", "Analogies, test", "WordSim-353, test"]
        caption = "Analogies by kind, and scores on the test halves, which no setting was tuned on."
        table(columns, rows, caption=caption)

        glove, skipgram = self.analogies["GloVe"], self.analogies["Skip-gram"]
        gap = paired_difference(glove.correct[glove.covered], skipgram.correct[glove.covered])
        shares = [f"{test} {row['GloVe'].coverage:.0%}" for test, row in self.scores.items()]
        say(f"""On the same questions, GloVe's accuracy minus skip-gram's is {gap:+.1%}. The methods
            share a vocabulary, and so the share of each test that they can be scored on:
            {", ".join(shares)}.""")


def draw_recorded_methods() -> Panels:
    """Introduce and draw the study of the four methods. Return its scores."""
    study = load_study("words")
    say(study.label)
    recorded = {}
    for title, key in {"Semantic": "semantic", "Syntactic": "syntactic", **RATINGS}.items():
        recorded[title] = {name: study.score(name, key) for name in METHODS}
    intervals(recorded, METHODS, percent=["Semantic", "Syntactic"])
    return recorded


def draw_ablations() -> Panels:
    """Introduce and draw the study of GloVe's pieces. Return what taking out each one changed."""
    study = load_study("glove")
    change, full = {}, []
    for title, key in {"Analogies": "analogies", "WordSim-353": "wordsim353"}.items():
        change[title] = {piece: study.score(piece, key, minus="GloVe") for piece in PIECES}
        full.append(study.score("GloVe", key).value)
    seeds = change["Analogies"]["No biases"]
    size = study.runs("GloVe")[0]["settings"]
    say(f"""{study.label} With {size["dim"]} dimensions and {size["epochs"]} epochs, the full model
        scores {full[0]:.1%} and {full[1]:.2f}. Without biases, {seeds.total - seeds.n} of
        {seeds.total} seeds diverged, and are left out.""")
    intervals(change, dict.fromkeys(PIECES, "glove"), percent=["Analogies"], differences=True)
    return change
