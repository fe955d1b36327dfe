// A model for the tutorial. It answers with the last message that it was sent.
export default () => ({
  provider: "parrot",
  models: [{ id: "parrot", capabilities: { contextWindow: 100_000 }, price: { input: 2, output: 8 } }],
  generate: ({ messages }) => {
    const { parts } = messages.at(-1)
    return parts.map(({ text }) => text).join("\n")
  }
})
