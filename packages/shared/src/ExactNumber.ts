import { isNumber } from "lossless-json"

/**
 * A JSON number that a JavaScript number would round: an integer beyond ±(2^53 − 1), a decimal with more digits than a
 * double has, or one out of a double's range, such as `1e400`. Every other number in a message is a plain `number`.
 *
 * Signalbox writes it with all its digits. In arithmetic, `JSON.stringify` and `structuredClone` it is the nearest
 * double.
 *
 * @example
 * import { ExactNumber } from "signalbox/protocol"
 *
 * const rowId = (value: unknown) => (value instanceof ExactNumber ? BigInt(value.text) : value)
 */
export class ExactNumber extends Number {
  /** The number as JSON writes it. */
  readonly text: string

  constructor(text: string) {
    super(text)
    if (!isNumber(text)) throw new TypeError("An ExactNumber needs a number as JSON writes it, such as 12.5 or 1e400")
    this.text = text
  }

  override toString(): string {
    return this.text
  }
}
