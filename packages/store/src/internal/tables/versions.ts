import { apiTokens } from "./apiTokens.js"
import { conversations } from "./conversations.js"
import { events } from "./events.js"
import { fileIndex, fileProfiles } from "./fileIndex.js"
import { grants } from "./grants.js"
import { history, runningCalls } from "./history.js"
import { jobs } from "./jobs.js"
import { leases } from "./leases.js"
import { pauseBriefs, pauses } from "./pauses.js"
import { pins } from "./pins.js"
import { ruleSets } from "./ruleSets.js"
import { secrets } from "./secrets.js"
import { sessions } from "./sessions.js"
import { signals } from "./signals.js"
import { spend, spendEstimates } from "./spend.js"
import type { Tables } from "./Tables.js"
import { upstreams } from "./upstreams.js"

/** Format version N is reached by running entry N on version N - 1. A released entry never changes. */
export const versions: ReadonlyArray<ReadonlyArray<Tables>> = [
  // biome-ignore format: one feature per line
  [
    fileIndex,
    leases,
    signals,
    sessions,
    events,
    secrets,
    grants,
    apiTokens,
    pauses,
    upstreams,
    conversations,
    history,
    spend,
    jobs,
  ],
  // A process of version 1 may still be running when the store is upgraded, so its statements must keep working.
  // biome-ignore format: one feature per line
  [
    pauseBriefs,
    runningCalls,
    ruleSets,
    spendEstimates,
    fileProfiles,
    pins,
  ]
]
