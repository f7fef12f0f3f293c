/** As written by `search.py`. */
export interface Passage {
  anchor: string;
  text: string;
  code: boolean;
  defines: string[];
}
export interface Numbered {
  anchor: string;
  number: string;
  kinds: string[];
}
export interface Section {
  page: string;
  anchor: string;
  place: string;
  title: string;
  teaches: boolean;
  terms: string[];
  names: string[];
  wordings: string[];
  numbered: Numbered[];
  passages: Passage[];
}

/** What a query's matches are told by: its keys, and its Korean words without their particles. */
export interface Wanted {
  keys: Set<string>;
  korean: string[];
}
