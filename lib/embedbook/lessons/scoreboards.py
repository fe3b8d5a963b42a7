"""A study's scores, arranged for `plots.studies.intervals`."""

from collections.abc import Collection, Mapping

from embedbook.evaluation import Score
from embedbook.studies import Study


def score_panels(
    study: Study, methods: Collection[str], measures: Mapping[str, str]
) -> dict[str, dict[str, Score]]:
    """Each method's score under each title. `measures` maps a title to its key in the study."""
    panels = {}
    for title, key in measures.items():
        panels[title] = {name: study.score(name, key) for name in methods}
    return panels
