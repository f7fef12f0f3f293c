/** Each id's template in the reader's language. A page of an edition brings them in edition.js. */
export const catalogue = new Map(globalThis.catlibEdition?.messages);
