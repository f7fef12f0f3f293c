// Korean joins its particles to words and spaces its compounds freely, so it is compared by pairs
// of syllables, which run across spaces.

/** A letter of any script but Hangul, so that a Latin word ends where its particle begins. */
export const LETTER = String.raw`[^\P{L}가-힣]`;
const LONGEST_ENDING = 4;

/** @param {string} word */
export const isHangul = (word) => /^[가-힣]+$/.test(word);

/**
 * @param {string} word
 * @param {number} length
 */
const runsIn = (word, length) => [...word.slice(length - 1)].map((_, i) => word.substr(i, length));

/**
 * Return each two syllables in a row, or a lone syllable.
 * @param {string} word
 */
export const bigramsOf = (word) => (word.length > 1 ? runsIn(word, 2) : [word]);

/**
 * Return the source of a pattern for a word, however it is spaced and whatever follows it.
 * @param {string} word
 */
export const anySpacing = (word) =>
  word.length > 1 ? [...word].join("\\s?") : `(?<![가-힣])${word}`;

/**
 * Return the longest stretch of a word that a text holds, if that is a good part of the word.
 * @param {string} text
 * @param {string} word
 */
export function stretchesIn(text, word) {
  const unspaced = text.replace(/\s/g, "");
  const shortest = Math.min(word.length, Math.max(2, Math.ceil(word.length / 2)));
  for (let length = word.length; length >= shortest; length--) {
    const found = runsIn(word, length).filter((run) => unspaced.includes(run));
    if (found.length) return found;
  }
  return [];
}

/**
 * Take the particles off a query's words. The book itself tells a particle from a word: its
 * syllables are seldom found after a space.
 * @param {string} query
 * @param {string} book All of its text.
 * @param {string[]} nouns The glossary's Korean words, which have no particles.
 */
export function withoutParticles(query, book, nouns) {
  /** @param {string} syllables */
  const isEnding = (syllables) => {
    if (syllables.length > LONGEST_ENDING || nouns.includes(syllables)) return false;
    if (syllables.length < 2) return true;
    const before = book.split(syllables.slice(0, 2)).slice(0, -1);
    return before.filter((text) => /\s$/.test(text)).length <= before.length / 3;
  };
  /** @param {string} word */
  const stemOf = (word) => {
    for (let end = word.length; end > 0; end--) {
      const stem = word.slice(0, end);
      const isNoun = nouns.some((noun) =>
        noun.length > 1 ? stem.endsWith(noun) : word.length < 3 && stem === noun,
      );
      if (isNoun) return isEnding(word.slice(end)) ? stem : word;
    }
    return word;
  };
  return query.replace(/[가-힣]+/g, (word, at) =>
    /[\p{L}\p{N})`]/u.test(query.charAt(at - 1)) && isEnding(word) ? " " : stemOf(word),
  );
}
