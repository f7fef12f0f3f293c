// What the book's scripts take from Sphinx and from MathJax.

declare class Stemmer {
  stemWord(word: string): string;
}
declare const stopwords: string[];

interface Window {
  MathJax?: Partial<typeof MathJax>;
}

declare const MathJax: {
  startup: { promise: Promise<void> };
  typesetPromise(elements: Element[]): Promise<void>;
};

// From _site/translation.py.
declare var catlibEdition: { messages: [string, string][]; outline: object } | undefined;
