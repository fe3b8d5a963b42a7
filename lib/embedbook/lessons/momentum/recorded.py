"""Chapter 4's two recorded studies, as tables and figures."""

from embedbook.evaluation import Score
from embedbook.page import say, table
from embedbook.plots.studies import intervals
from embedbook.studies import load_study

__all__: list[str] = []

KINDS = ["Bag", "B = 16", "Transformer"]
MINILM = "Multilingual MiniLM"
_CHANGES = ["K = 256", "K = 16,384", "m = 0", "m = 0.999", "τ = 0.03", "τ = 0.3", "No mask"]
_LANGUAGES = {"STS-B, English": "sts_en", "STS-B, Chinese": "sts_zh"}
_RIVALS = {"Untuned BERT": "untrained", "BERT-whitening": "pretrained", "SimCSE": "in_batch"}
_OURS = "Momentum contrast"


def show_study() -> None:
    """The main rows of the study of the queue."""
    study, names, rows = load_study("momentum"), [], []
    for kind in KINDS:
        names += [f"{kind}, in-batch", f"{kind}, queue"]
    for name in [*names, "Wide bag", MINILM]:
        accuracy = f"{study.score(name, 'accuracy'):.1%}"
        margin = f"{study.score(name, 'margin').value:.1%}"
        similarity = [study.score(name, key).value for key in _LANGUAGES.values()]
        seconds = "" if name == MINILM else f"{study.score(name, 'seconds').value:.0f}"
        rows.append([name, accuracy, margin, *similarity, seconds])
    bag, small, deep = (study.runs(f"{kind}, queue")[0]["details"] for kind in KINDS)
    wide = study.runs("Wide bag")[0]["details"]
    say(f"""{study.label} The bag trains for {bag["epochs"]} epochs with
        B = {bag["batch_size"]}, or for {small["epochs"]} with B = {small["batch_size"]}, and the
        Transformer for {deep["epochs"]}. The wide bag has M = {wide["dim"]},
        B = {wide["batch_size"]:,} and {wide["epochs"]} epochs.""")
    table(
        ["Model", "Accuracy", "Margin scoring", *_LANGUAGES, "Seconds"],
        rows,
        caption="Accuracy is the mean of both directions. Seconds are for training, on one core. "
        "MiniLM was probably trained on Tatoeba (Reimers and Gurevych, 2020).",
    )


def effects(measure: str) -> dict[str, Score]:
    """The queue's lead over in-batch negatives, and what each change of a setting does."""
    study = load_study("momentum")
    versus = {f"{kind}, queue": f"{kind}, in-batch" for kind in KINDS}
    versus |= dict.fromkeys(_CHANGES, "Bag, queue")
    return {name: study.score(name, measure, minus=other) for name, other in versus.items()}


def draw_effects() -> None:
    """The paired differences, in accuracy and in similarity."""
    panels = {"Accuracy": effects("accuracy"), "STS-B, English": effects("sts_en")}
    methods = dict.fromkeys(panels["Accuracy"], "momentum")
    intervals(panels, methods, percent=["Accuracy"], differences=True)


def draw_berts() -> None:
    """The BERTs' similarity scores in both languages."""
    berts, methods, panels = load_study("bert"), _RIVALS | {_OURS: "momentum"}, {}
    for title, key in _LANGUAGES.items():
        panels[title] = {name: berts.score(name, key) for name in methods}
    run = berts.runs(_OURS)[0]["details"]
    say(f"""{berts.label} The lower {run["frozen_layers"]} layers are frozen, and training takes
        {run["pairs"] * run["epochs"]:,} pairs, with K = {run["queue_size"]} and
        m = {run["momentum"]}.""")
    intervals(panels, methods)


def bert_lead(rival: str) -> list[Score]:
    """How far momentum contrast is ahead of a rival, in English and in Chinese."""
    berts = load_study("bert")
    return [berts.score(_OURS, key, minus=rival) for key in _LANGUAGES.values()]


def show_bert_leads() -> None:
    """A table of those leads, and the BERTs' accuracy."""
    rows = []
    for rival in _RIVALS:
        english, chinese = bert_lead(rival)
        rows.append([rival, f"{english:+.3f}", f"{chinese:+.3f}"])
    table([f"{_OURS} minus", *_LANGUAGES], rows)
    accuracy = load_study("bert").score(_OURS, "accuracy")
    say(f"The two BERTs also find {accuracy:.1%} of the standard test's translations.")
