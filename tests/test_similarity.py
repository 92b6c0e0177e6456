from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.support.similarity import similarity

SPELLINGS = st.text("abcα", max_size=80)


@given(SPELLINGS, SPELLINGS)
def test_similarity_is_the_share_in_a_longest_common_subsequence(one, other):
    @cache
    def longest(i, j):
        if i == len(one) or j == len(other):
            return 0
        return 1 + longest(i + 1, j + 1) if one[i] == other[j] else max(longest(i + 1, j), longest(i, j + 1))

    assert similarity(one, other) * len(one + other) == pytest.approx(200 * longest(0, 0))


def test_words_are_compared_whole_and_nothing_is_like_nothing():
    assert similarity(["a", "damped", "spring"], ["a", "string"]) == 40
    assert similarity("", "") == 100
