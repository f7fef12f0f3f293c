"""Every checked exercise, by id: a private module for each chapter.

The modules hold trials and known wrong answers. The worked solutions are in book/solutions.
"""

from catlib_book._grading.exercise import Exercise
from catlib_book.exercises import (
    _01_categorical,
    _02_one_hot,
    _03_multinomial,
    _04_softmax,
    _05_logistic_regression,
    _06_log_sum_exp,
    _07_hierarchical_softmax,
    _08_huffman,
    _09_word2vec,
    _10_choosing_a_tree,
    _11_sampling,
    _12_calibration,
    _13_online_softmax,
)

CHAPTERS = (
    _01_categorical,
    _02_one_hot,
    _03_multinomial,
    _04_softmax,
    _05_logistic_regression,
    _06_log_sum_exp,
    _07_hierarchical_softmax,
    _08_huffman,
    _09_word2vec,
    _10_choosing_a_tree,
    _11_sampling,
    _12_calibration,
    _13_online_softmax,
)

EXERCISES: dict[str, Exercise] = {
    exercise.id: exercise for chapter in CHAPTERS for exercise in chapter.EXERCISES
}
