/** The revision without a handshake. Inside Signalbox, every message has its shape. */
export const modern = "2026-07-28"

/** The revisions that open with `initialize`, newest first. They are dates, so they compare as strings. */
export const handshake = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"] as const

export type Handshake = (typeof handshake)[number]
export type Revision = typeof modern | Handshake

export const all: ReadonlyArray<Revision> = [modern, ...handshake]
