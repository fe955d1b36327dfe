/** Twelve random hex digits. */
export const shortId = (): string => crypto.randomUUID().slice(-12)
