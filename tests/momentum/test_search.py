import pytest

from embedbook import InputError
from embedbook.datasets import Pairs
from embedbook.momentum import MomentumSettings, train_momentum
from embedbook.momentum.search import TranslationSearch

PAIRS = Pairs(["cat", "dog", "tea", "rain"], ["猫", "狗", "茶", "雨"])


@pytest.fixture(scope="module")
def search():
    settings = MomentumSettings(negatives="batch", dim=16, batch_size=4, epochs=40, min_count=1)
    return TranslationSearch(train_momentum(PAIRS, settings), PAIRS, count=3)


def test_either_language_finds_the_other(search):
    found = search("A dog!")
    assert [text for text, _ in found[:1]] == ["狗 = dog"]
    assert len(found) == 3
    assert found[0][1] > found[1][1] >= found[2][1]
    assert search("茶")[0][0] == "tea = 茶"


@pytest.mark.parametrize("typed", ["", "zebra", "?!"])
def test_unknown_words_get_a_message(search, typed):
    with pytest.raises(InputError, match="knows no word"):
        search(typed)
