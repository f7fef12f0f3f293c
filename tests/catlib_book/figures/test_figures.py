"""nbval does not compare images, so these tests read back what was drawn."""

from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.path import Path
from scipy import stats

from catlib import Tree, WordVectors
from catlib_book import figures
from catlib_book.figures import _svg as svg
from catlib_book.figures import _triangle as triangle
from catlib_book.figures._01_categorical import likelihood_contour
from catlib_book.figures._05_logistic_regression import winning_region
from catlib_book.figures._slider import Frame
from catlib_book.figures._trees import layout


def drawn(frame, tag, *attributes):
    shapes = ElementTree.fromstring(f"<g>{frame.shapes}</g>").iter(tag)
    return np.array([[float(shape.get(name)) for name in attributes] for shape in shapes])


def texts(frame):
    return [text.text for text in ElementTree.fromstring(f"<g>{frame.shapes}</g>").iter("text")]


def test_bars_and_curves_hold_their_data():
    (axes,) = figures.bars([3, 1], "ab", xlabel="x", ylabel="y", levels={"L": 2}).figure.axes
    assert [bar.get_height() for bar in axes.patches] == [3, 1]
    assert list(axes.lines[0].get_ydata()) == [2, 2]
    (axes,) = figures.curves([1, 2], {"a": [5, 6]}, xlabel="x", ylabel="y", log_y=True).figure.axes
    assert axes.lines[0].get_xydata().tolist() == [[1, 5], [2, 6]]
    assert (axes.get_xscale(), axes.get_yscale()) == ("linear", "log")


def test_curves_can_mark_a_position_and_start_from_zero():
    picture = figures.curves(
        [1, 2], {"a": [5, 6]}, xlabel="x", ylabel="y", marks={"m": 1.5}, from_zero=True
    )
    (axes,) = picture.figure.axes
    assert list(axes.lines[1].get_xdata()) == [1.5, 1.5]
    assert axes.get_ylim()[0] == 0


@pytest.mark.parametrize(("name", "n_rows"), [("a", 1), ("a name of some length", 2)])
def test_a_legend_takes_more_rows_only_when_it_must(name, n_rows):
    lines = {f"{name} {i}": [1, 2] for i in range(3)}
    figure = figures.curves([1, 2], lines, xlabel="x", ylabel="y").figure
    figure.draw_without_rendering()
    (legend,) = figure.legends
    assert len({round(text.get_window_extent().y0) for text in legend.texts}) == n_rows
    assert legend.get_window_extent().width <= figure.bbox.width


def test_a_vector_in_a_readout_stays_on_one_line():
    html = figures.Slider("", "", 100, "", [Frame("counts (3, 1) and more", "")])._repr_html_()
    assert ">counts (3,&nbsp;1) and more<" in html


def test_a_histogram_counts_every_value():
    (axes,) = figures.histogram([1, 1, 4], xlabel="x", marks={"m": 3}).figure.axes
    assert sum(bar.get_height() for bar in axes.patches) == 3
    assert list(axes.lines[0].get_xdata()) == [3, 3]


def test_the_inverse_cdf_points_at_the_class_that_holds_u():
    (axes,) = figures.inverse_cdf([0.5, 0.3, 0.2], u=0.85).figure.axes
    assert axes.lines[0].get_xydata()[-1].tolist() == [3, 0.85]


def test_the_fair_die_is_as_far_from_every_corner():
    (axes,) = figures.simplex({"fair": [1 / 3] * 3}).figure.axes
    distances = np.linalg.norm(triangle.CORNERS - axes.lines[-1].get_xydata(), axis=1)
    np.testing.assert_allclose(distances, distances[0], rtol=1e-3)


def test_matrices_write_each_entry_in_its_cell():
    (axes,) = figures.matrices({"M": [[1, -0.126]]}).figure.axes
    cells = [(text.get_position(), text.get_text()) for text in axes.texts]
    assert cells == [((0, 0), "1"), ((1, 0), "−0.13")]


def test_the_chain_shows_conditional_probabilities():
    (axes,) = figures.binomial_chain([0.5, 0.3, 0.2], [4, 2, 1], "abc").figure.axes
    texts = {text.get_text() for text in axes.texts}
    assert {"7 in all", "yes, 1/2", "3 left", "yes, 3/5", "no, 2/5", "c\n1"} <= texts


def test_topic_rates_are_per_thousand():
    (axes,) = figures.topic_rates([100, 1000], [5, 20], [2, 23], "w").figure.axes
    assert [list(line.get_ydata()) for line in axes.lines] == [[50, 20], [20, 23]]


@pytest.mark.parametrize("counts", [[3, 1, 1], [473, 315, 212]])
def test_likelihood_contours_lie_at_their_ratio(counts):
    n = sum(counts)
    peak = stats.multinomial.pmf(counts, n, np.array(counts) / n)
    edge = likelihood_contour(np.array(counts, dtype=float), 0.1)
    np.testing.assert_allclose(stats.multinomial.pmf(counts, n, edge) / peak, 0.1, rtol=1e-6)


def test_multinomial_dots_have_areas_in_proportion_to_probability():
    (frame,) = figures.multinomial_slider([0.5, 0.3, 0.2], sizes=[1]).frames
    dots = drawn(frame, "circle", "cx", "cy", "r")[::-1]
    np.testing.assert_allclose(dots[:, :2], triangle.CORNERS)
    np.testing.assert_allclose(
        dots[:, 2] ** 2 / (dots[:, 2] ** 2).sum(), [0.5, 0.3, 0.2], atol=0.01
    )


def test_relabelling_bars_show_accuracy_under_the_coding():
    coding, labels = np.roll(np.arange(10), 1), np.arange(10)
    slider = figures.relabelling_slider([coding], labels, lambda c: 0 * c, lambda c: c[labels])
    integers, one_hots = drawn(slider.frames[0], "rect", "height").reshape(10, 2).T
    assert (integers / one_hots).tolist() == [0, 1, 0, 0, 0, 0, 0, 0, 0, 0]


def test_a_triangle_refuses_other_than_three_classes():
    with pytest.raises(ValueError, match="exactly 3 classes"):
        figures.multinomial_slider([0.5, 0.5])


def test_text_in_a_slider_stays_text():
    token = '"><s>&'
    frame = Frame(token, svg.text((0, 0), token))
    html = figures.Slider(token, token, 100, "", [frame])._repr_html_()
    assert "<s>" not in html
    assert html.count("&quot;&gt;&lt;s&gt;&amp;") == 6


def test_token_bars_pair_logits_with_probabilities():
    left, right = figures.token_bars([" a", "$b$"], [-1, -2], [0.7, 0.3]).figure.axes
    assert list(left.lines[0].get_xdata()) == [-1, -2]
    assert [bar.get_width() for bar in right.patches] == [0.7, 0.3]
    assert [label.get_text() for label in left.get_yticklabels()] == ["a", "$b$"]


def test_temperature_bars_run_from_the_argmax_to_uniform():
    frames = figures.temperature_slider(np.log([6, 3, 1]), "abc", [0, 1, np.inf]).frames
    widths = np.array([drawn(frame, "rect", "width").ravel() for frame in frames]) / 250
    np.testing.assert_allclose(widths, [[1, 0, 0], [0.6, 0.3, 0.1], [1 / 3] * 3], atol=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_a_winning_region_holds_just_the_points_that_its_class_wins(seed):
    rng = np.random.default_rng(seed)
    W, points = rng.normal(size=(4, 3)), rng.uniform(-2, 2, (500, 2))
    winners = (points @ W[:, :2].T + W[:, 2]).argmax(axis=1)
    square = np.array([[-2.0, -2], [2, -2], [2, 2], [-2, 2]])
    for c in range(4):
        inside = Path(winning_region(W, c, square)).contains_points(points)
        np.testing.assert_array_equal(inside, winners == c)


def test_a_decision_boundary_lies_where_the_logits_tie():
    picture = figures.decision_regions(
        [[0, 0], [3, 3]], [0, 1], "ab", lambda x: x * [1, 2], xlabel="x", ylabel="y"
    )
    x, y = picture.figure.axes[0].collections[1].get_paths()[0].vertices.T
    assert x.size
    np.testing.assert_allclose(x, 2 * y, atol=1e-9)


def test_weight_images_share_one_scale_centred_on_zero():
    weights = np.arange(128.0).reshape(2, 64)
    first, second, _ = figures.weight_images(weights).figure.axes
    assert first.images[0].get_clim() == second.images[0].get_clim() == (-127, 127)
    assert second.images[0].get_array()[0, 1] == 65


def test_safe_exponents_end_at_the_published_thresholds():
    (axes,) = figures.safe_exponents({"mine": (-5, 2)}).figure.axes
    ends = [bar.get_x() + bar.get_width() for (bar,) in axes.containers]
    assert np.round(ends, 2).tolist() == [11.09, 88.72, 2]


def test_the_precision_slider_tells_overflow_from_logits_that_do_not_fit():
    naive = {"naive": lambda a: np.exp(a) / np.exp(a).sum()}
    frames = figures.precision_slider([0, 1, 0], naive, [15, 10**4]).frames
    assert [texts(frame) for frame in frames] == [
        ["✗ nan", "✓ sum 1.00", "✓ sum 1.00"],
        ["no room", "✗ nan", "✗ nan"],
    ]


def test_a_tree_is_laid_out_without_crossings():
    assert layout(Tree([[2, 0], [1, 3]])).tolist() == [[2, 2], [0, 1], [1, 2], [1.5, 1], [0.75, 0]]


def test_a_tree_diagram_lights_one_path():
    (axes,) = figures.tree_diagram(Tree([[2, 0], [1, 3]]), "abc", lit=0).figure.axes
    lit = [line.get_xydata()[1].tolist() for line in axes.lines if line.get_linewidth() == 3]
    assert lit == [[2, -2], [1.5, -1]]


def test_branches_are_as_wide_as_the_probability_that_they_carry():
    frames = figures.flow_slider(Tree([[1, 2], [0, 3]]), [0.25, 0.2], "abc").frames
    widths = drawn(frames[2], "polyline", "stroke-width").ravel()
    np.testing.assert_allclose(widths / 26, [0.2, 0.6, 0.2, 0.8], atol=0.005)
    assert frames[2].readout == "p(c) = 0.80 × 0.75 = 0.600000"


def test_merges_appear_one_at_a_time():
    frames = figures.merge_slider([5, 1, 2], "abc").frames
    assert [texts(frame)[3:] for frame in frames] == [[], ["3"], ["3", "8"]]
    assert frames[-1].readout == "Merge 2 of 2: 3 + 5 = 8. Cost so far: 11."


def test_strips_lay_shares_end_to_end():
    (axes,) = figures.strips({"p": [0.5, 0.3, 0.2]}, "abc", xlabel="x").figure.axes
    np.testing.assert_allclose([bar.get_x() for bar in axes.patches], [0, 0.5, 0.8])


def test_a_labelled_matrix_names_its_rows_and_columns():
    (axes,) = figures.labelled_matrix([[1, 0.5], [0.5, 1]], ["a", "b"]).figure.axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["a", "b"]
    assert [text.get_text() for text in axes.texts] == ["1", "0.5", "0.5", "1"]


def test_a_window_gives_one_cbow_example_and_one_skip_gram_example_a_neighbour():
    (axes,) = figures.window_diagram(list("abcde"), centre=1, window=2).figure.axes
    written = [text.get_text() for text in axes.texts]
    assert "Skip-gram: 3 examples" in written
    assert written.count("b") == 2 + 1 + 3


def test_a_map_keeps_like_words_together_and_any_text_as_text():
    words = ["고양이", "<s>", "crêpe", "a&b"]
    wv = WordVectors(words, [[1, 0.1, 0], [1, 0, 0.1], [0, 1, 0.1], [0.1, 1, 0]])
    (frame,) = figures.map_slider({1: wv}, [words[:2], words[2:]]).frames
    assert texts(frame) == words
    x = drawn(frame, "circle", "cx").ravel()
    assert max(np.ptp(x[:2]), np.ptp(x[2:])) < abs(x[0] - x[2]) / 4


def test_a_split_reports_its_kl_in_bits():
    truth, fit = [[1, 0], [0, 1]], [[0.5, 0.5], [0.75, 0.25]]
    (frame,) = figures.split_slider([0, 1], truth, {"x": fit}, "AB").frames
    assert frame.readout == "x: KL 1.5000 bits"


def test_a_taxonomy_names_only_the_branches_that_are_its_own_classes():
    paths = [["noun", "living_thing", "animal"]] * 3 + [["noun", "tool"], ["adjective"]]
    tree = Tree([[0, 1], [5, 2], [6, 3], [7, 4]])
    (axes,) = figures.taxonomy_diagram(tree, "abcde", paths).figure.axes
    branches = [text.get_text() for text in axes.texts[:8]]
    assert branches == ["", "", "", "", "living thing", "", "noun", "adjective"]


def test_a_dot_plot_has_a_row_for_each_name():
    (axes,) = figures.dot_plot({"a": [1, 2], "b": [3, 3]}, xlabel="x").figure.axes
    assert [line.get_xydata().round().tolist() for line in axes.lines] == [
        [[1, 0], [2, 0]],
        [[3, 1], [3, 1]],
    ]


def test_the_truncation_slider_counts_what_is_kept_after_heating():
    rules = {"min-p": {"min_p": 0.2}}
    frames = figures.truncation_slider(
        np.log([9, 3, 1]), dict(enumerate("abc")), rules, [1, 2]
    ).frames
    assert [texts(frame) for frame in frames] == [["2"], ["3"]]


def test_alias_columns_are_topped_up_by_their_alias():
    table, die = figures.alias_columns([1, 0.4], [0, 0], "AB").figure.axes
    assert [text.get_text() for text in table.texts] == ["A 1.0", "B 0.4", "A 0.6"]
    assert [text.get_text() for text in die.texts] == ["A 1.6", "B 0.4"]


def test_reliability_is_accuracy_against_confidence():
    table = [[10, 0.6, 0.5], [90, 0.9, 0.8]]
    (axes,) = figures.reliability_diagram(table).figure.axes
    assert axes.lines[1].get_xydata().tolist() == [[0.6, 0.5], [0.9, 0.8]]
    (frame,) = figures.calibration_slider([[np.log(9), 0]], [0], lambda *_: table, [2]).frames
    assert frame.readout == "T = 2: 75.0% confident, 77.0% correct, loss 0.42 bits"


def test_old_terms_shrink_when_a_new_maximum_arrives():
    frames = figures.stream_slider([[0], [np.log(3)]]).frames
    heights = [drawn(frame, "rect", "height").ravel().tolist() for frame in frames]
    assert heights == [[150], [50, 150]]
    assert frames[1].readout.endswith("s = 1.333, lse = 1.386")


def test_masked_attention_weights_are_drawn_apart():
    axes, _ = figures.attention_tiles([[1, 0], [0.5, 0.5]], tile=1).figure.axes
    assert axes.images[0].get_array().mask.tolist() == [[False, True], [False, False]]
