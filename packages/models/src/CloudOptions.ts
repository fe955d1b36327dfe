/** What the config says of OpenAI's models on Azure, and of Claude on Bedrock and Vertex AI. */

import { optional } from "@signalbox/shared/Fields"
import * as Schema from "effect/Schema"
import { BaseUrl, checked, HeaderValue } from "./adapters/common/settings.js"
import { models as openAiModels } from "./adapters/openai/definitions.js"

/** It becomes part of the host name that credentials are sent to. */
const region = (example: string) => checked((text) => /^[a-z0-9-]+$/.test(text), `must be a region such as ${example}`)

const ids = openAiModels.map(({ id }) => id)

export const AzureOptions = Schema.Struct({
  url: BaseUrl.annotations({ description: "The resource's endpoint, such as https://NAME.openai.azure.com" }),
  apiKey: HeaderValue.annotations({ description: "The resource's key" }),
  deployments: Schema.Record({
    key: Schema.String,
    value: checked((id) => ids.includes(id), `must be one of ${ids.join(", ")}`)
  }).annotations({ description: "The model of the catalogue that each deployment runs, the default first" })
})
export type AzureOptions = typeof AzureOptions.Type

export const BedrockOptions = Schema.Struct({
  region: region("us-east-1").annotations({ description: "The AWS region" }),
  apiKey: optional(HeaderValue, "A Bedrock API key. Default: AWS_BEARER_TOKEN_BEDROCK, or else AWS access keys"),
  url: optional(BaseUrl, "Another address. Default: https://bedrock-mantle.REGION.api.aws/anthropic")
})
export type BedrockOptions = typeof BedrockOptions.Type

export const VertexOptions = Schema.Struct({
  project: Schema.NonEmptyString.annotations({ description: "The Google Cloud project" }),
  location: optional(region("us-east5, or global"), "A region, us, eu or global. Default: global"),
  url: optional(BaseUrl, "Another address, without a version. Default: Google's host for the location")
})
export type VertexOptions = typeof VertexOptions.Type
