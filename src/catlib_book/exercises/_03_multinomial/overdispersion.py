from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_ONE_DIE = (
    "That is one die with the average probability, as if every token chose its own topic. Here a "
    "whole document shares one."
)
_WITHIN = "That is the average variance within a topic. Their means differ too."
_BETWEEN = "That is the variance of the two means. Each topic adds noise too."
_MEAN_SQUARE = "That is E[x²]. The square of the mean is still to be subtracted."


def fresh(rng: Random) -> Fresh:
    n = rng.choice([200, 400, 600, 2000])
    p, q = rng.choice([0.1, 0.2]), rng.choice([0.3, 0.4, 0.5])
    mean = n * (p + q) / 2
    within = round(n * (p * (1 - p) + q * (1 - q)) / 2)
    between = round((n * (q - p) / 2) ** 2)
    answer = within + between
    return Fresh(
        statement=Message(
            "A document is about one of two topics, with equal chances. Each of its {n:,} tokens "
            "is then independently a certain word, with probability {p} in the first topic, or "
            "{q} in the second. What is the variance of that word's count in a random document? "
            "Give the whole number, without rounding.",
            n=n,
            p=p,
            q=q,
        ),
        expected=answer,
        working=Message(
            "Within a topic the count is binomial, and the two variances average {within:,}. The "
            "topics' means, {low:g} and {high:g}, have a variance of {between:,}, and the two "
            "parts add up to {answer:,}.",
            within=within,
            low=n * p,
            high=n * q,
            between=between,
            answer=answer,
        ),
        mistakes=[
            Mistake(mean * (1 - mean / n), _ONE_DIE),
            Mistake(within, _WITHIN),
            Mistake(between, _BETWEEN),
            Mistake(answer + mean**2, _MEAN_SQUARE),
        ],
    )


EXERCISE = NumberExercise(
    "overdispersion",
    expected=10150,
    rtol=1e-6,
    hint="Find E[x²] for each topic from its mean and variance, average the two, and subtract "
    "the square of the overall mean.",
    mistakes=[
        Mistake(160, _ONE_DIE),
        Mistake(150, _WITHIN),
        Mistake(
            10200,
            "That is close, but we asked for the exact value. Within a topic the variance is "
            "N θ (1 - θ), and not N θ.",
        ),
        Mistake(50150, _MEAN_SQUARE),
        Mistake(10000, _BETWEEN),
        Mistake(10160, "Nearly. Average the topics' variances, not their probabilities."),
        Mistake(10150**0.5, "That is the standard deviation. We asked for the variance."),
        Mistake(200, "That is the mean count. We asked for its variance."),
        Mistake(
            300,
            "You added the topics' variances. A document has just one topic, and their means "
            "differ.",
        ),
        Mistake(
            20150,
            "With two equally likely means, each squared gap from the centre has weight 1/2.",
        ),
        Mistake(
            10150 / 160,
            "That is the ratio to the single die. We asked for the variance itself.",
        ),
        *variants(
            "The spread of the means is right. Each topic's own variance has weight 1/2.",
            10300,
            10075,
        ),
        Mistake(
            75,
            "That averages a count from each topic. A document has just one topic, and their "
            "means differ.",
        ),
        *variants(
            "Measure each topic's mean from the overall mean, and not from the other topic's.",
            40150,
            40000,
        ),
        *variants("That is one topic's variance. The topic is random too.", 90, 210),
        Mistake(49950, "You subtracted the mean from E[x²]. Subtract its square."),
        Mistake(
            50000,
            "That averages the squared means. "
            "Add each topic's variance, and subtract the square "
            "of the overall mean.",
        ),
        Mistake(60300, "You added the topics' E[x²]. Each has weight 1/2."),
        Mistake(9850, "The two sources of variation add. Neither is subtracted."),
        Mistake(-39850, "A topic's E[x²] is its variance plus its squared mean."),
        *variants(
            "The means differ by 100 from the centre, and that gap must be squared.",
            250,
            260,
        ),
        Mistake(150.01, "The variance of the probability is scaled by N² in the count."),
    ],
    fresh=fresh,
)
