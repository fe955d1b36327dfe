/** The large result that an upstream makes of these arguments. Each record has a key, which a rule may hide. */
export const recordsResult = ({ message, count, isStructured }, keyOf = (n) => `key_${n}`) => {
  const records = Array.from({ length: count }, (_, id) => ({
    id,
    note: `${message} "${"x".repeat(80)}"`,
    key: keyOf(id)
  }))
  return isStructured
    ? { content: [], structuredContent: { records } }
    : { content: [{ type: "text", text: JSON.stringify(records) }] }
}
