import { Effect, Schema } from "effect"
import { Prompt, Resource, Tool } from "signalbox/core"
import type { Mcp } from "signalbox/protocol"

const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
const wav = "UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA="

const text = (text: string): Mcp.ContentBlock => ({ type: "text", text })
const image: Mcp.ContentBlock = { type: "image", data: png, mimeType: "image/png" }
const embedded = (uri: string, mimeType: string, text: string): Mcp.ContentBlock => ({
  type: "resource",
  resource: { uri, mimeType, text }
})

const returning = (name: string, ...content: Array<Mcp.ContentBlock>) =>
  Tool.make({ name, description: "Returns fixed content", run: () => Effect.succeed({ content }) })

export const contentTools: ReadonlyArray<Tool.Tool> = [
  returning("test_simple_text", text("This is a simple text response for testing.")),
  returning("test_image_content", image),
  returning("test_audio_content", { type: "audio", data: wav, mimeType: "audio/wav" }),
  returning(
    "test_embedded_resource",
    embedded("test://embedded-resource", "text/plain", "This is an embedded resource content.")
  ),
  returning(
    "test_multiple_content_types",
    text("Multiple content types test:"),
    image,
    embedded("test://mixed-content-resource", "application/json", JSON.stringify({ test: "data", value: 123 }))
  ),
  Tool.make({
    name: "test_error_handling",
    description: "Always fails",
    run: () => Effect.fail(new Error("This tool intentionally returns an error for testing"))
  })
]

const fromUser = (...blocks: Array<Mcp.ContentBlock>) =>
  Effect.succeed({ messages: blocks.map((content) => ({ role: "user" as const, content })) })

export const prompts: ReadonlyArray<Prompt.Prompt> = [
  Prompt.make({
    name: "test_simple_prompt",
    description: "Has no arguments",
    get: () => Effect.succeed("This is a simple prompt for testing.")
  }),
  Prompt.make({
    name: "test_prompt_with_arguments",
    description: "Repeats its arguments",
    parameters: Schema.Struct({ arg1: Schema.String, arg2: Schema.String }),
    complete: { arg1: (typed) => Effect.succeed(["paris", "park", "party"].filter((word) => word.startsWith(typed))) },
    get: ({ arg1, arg2 }) => Effect.succeed(`Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`)
  }),
  Prompt.make({
    name: "test_prompt_with_embedded_resource",
    description: "Embeds a resource",
    parameters: Schema.Struct({ resourceUri: Schema.String }),
    get: ({ resourceUri }) =>
      fromUser(
        embedded(resourceUri, "text/plain", "Embedded resource content for testing."),
        text("Please process the embedded resource above.")
      )
  }),
  Prompt.make({
    name: "test_prompt_with_image",
    description: "Shows an image",
    get: () => fromUser(image, text("Please analyze the image above."))
  })
]

const fixed = (name: string, mimeType: string, contents: Resource.Contents) =>
  Resource.make({ uri: `test://${name}`, name, description: "Never changes", mimeType, read: Effect.succeed(contents) })

export const resources: ReadonlyArray<Resource.Resource> = [
  fixed("static-text", "text/plain", "This is the content of the static text resource."),
  fixed("static-binary", "image/png", Buffer.from(png, "base64")),
  fixed("watched-resource", "text/plain", "Subscribe to this one.")
]

export const resourceTemplates: ReadonlyArray<Resource.Template> = [
  Resource.template({
    uriTemplate: "test://template/{id}/data",
    name: "template",
    description: "Data for any id",
    mimeType: "application/json",
    read: ({ id }) => Effect.succeed(JSON.stringify({ id, templateTest: true, data: `Data for ID: ${id}` }))
  })
]
