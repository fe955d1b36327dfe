import { httpCaller, stdioCaller } from "../support/clients.mjs"
import { compare } from "../support/measure.mjs"
import { Lab, programs } from "../support/processes.mjs"
import { atLeast, atMost, costRow } from "../support/report.mjs"

const overHttp = async (lab, program, sessions) => {
  const server = await lab.listen((port) => [program, port])
  return { server, call: await httpCaller(lab, server, { sessions }) }
}

const besidePeer = (title, peerName, peerProgram, sessions, goals) => () =>
  Lab.use(async (lab) => {
    const { ours, peer, bare } = await compare(
      {
        ours: await overHttp(lab, programs.echo, sessions),
        peer: await overHttp(lab, peerProgram, sessions),
        bare: await overHttp(lab, programs.bare, sessions)
      },
      { warmUp: 12_000, calls: 6000, rounds: 7 }
    )
    const overBare = { name: "Signalbox over bare node:http", value: ours.cpu / bare.cpu, unit: "x" }
    const rows = [
      costRow("Signalbox", ours),
      costRow(peerName, peer),
      costRow("Bare node:http", bare),
      atLeast(`${peerName} over Signalbox`, peer.cpu / ours.cpu, "x", goals.peer),
      goals.bare === undefined ? overBare : atMost(overBare.name, overBare.value, "x", goals.bare)
    ]
    return { title, rows }
  })

export const handshake = besidePeer("HTTP, one handshake session", "SDK 1.32", programs.sdk1, 1, {
  peer: 2.5,
  bare: 1.7
})

export const modern = besidePeer("HTTP, revision 2026-07-28", "SDK 2.6", programs.sdk2, 0, { peer: 4 })

export const stdio = () =>
  Lab.use(async (lab) => {
    const contender = async (program) => {
      const server = lab.start([program])
      return { server, call: await stdioCaller(server) }
    }
    const { ours, sdk1, sdk2 } = await compare(
      {
        ours: await contender(programs.echo),
        sdk1: await contender(programs.sdk1),
        sdk2: await contender(programs.sdk2)
      },
      { warmUp: 20_000, calls: 15_000, concurrency: 64 }
    )
    const rows = [
      costRow("Signalbox", ours),
      costRow("SDK 1.32", sdk1),
      costRow("SDK 2.6", sdk2),
      atLeast("The faster SDK over Signalbox", Math.min(sdk1.cpu, sdk2.cpu) / ours.cpu, "x", 1)
    ]
    return { title: "Stdio, pipelined", rows }
  })
