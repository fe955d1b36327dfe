/** Values that the page shares with the API. They are apart from the Schemas, which the page does not load. */

/** What rules and the traffic see as `client` for a call made from the page. */
export const clientName = "signalbox console"

/** How many calls one export may name. A filter may choose any number. */
export const maxMarked = 5000
