/**
 * Random hex digits, for an id that a caller gives back to us. Rules that redact codes and card numbers also see our
 * answers, so every fourth is a letter.
 */
export const randomId = (length: number): string =>
  Array.from(crypto.getRandomValues(new Uint32Array(length)), (random, at) =>
    (at % 4 === 0 ? 10 + (random % 6) : random % 16).toString(16)
  ).join("")
