export default ({ ProviderError }, { url }) => ({
  provider: "acme",
  models: [{ id: "acme-2", capabilities: { contextWindow: 128_000 }, price: { input: 1, output: 4 } }],
  async generate(prompt, params, { model, signal }) {
    const body = JSON.stringify({ model: model.id, max_tokens: params.max_tokens, ...prompt })
    const response = await fetch(url, { method: "POST", body, signal })
    if (!response.ok) {
      throw new ProviderError({ provider: "acme", reason: "Unavailable", message: `Acme said ${response.status}.` })
    }
    const { text, input, output } = await response.json()
    return { text, usage: { inputTokens: input, outputTokens: output } }
  }
})
