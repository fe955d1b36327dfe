import { once } from "node:events"
import { text } from "node:stream/consumers"
import { median } from "../support/measure.mjs"
import { Lab, programs } from "../support/processes.mjs"
import { atMost } from "../support/report.mjs"

const RUNS = 25

/** Each rule reads every word of the command, and only the last one matches. */
const rules = Array.from({ length: 10 }, (_, n) => ({
  name: `rule-${n}`,
  when: `server == 'builtin' && tool == 'shell' && args.commands.exists(c, c.exists(w, w.matches('^--flag-${n}$')))`,
  action: "block"
}))

export const hook = () =>
  Lab.use(async (lab) => {
    const home = lab.home({ rules })
    const time = async (args, command, expected) => {
      const began = performance.now()
      const { child, stderr } = lab.start(args, { home, probe: false })
      child.stdin.end(JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } }))
      const [output, [code]] = await Promise.all([text(child.stdout), once(child, "close")])
      if (code !== 0 || !expected.test(output)) throw new Error(`The hook answered '${output}':\n${stderr()}`)
      return performance.now() - began
    }
    const ours = [programs.command, "hook", "claude-code"]
    const contenders = [
      () => time(ours, "cd app && npm test 2>&1 | tail -20", /^$/),
      () => time(ours, "cd app && sudo git push --flag-9", /rule-9/),
      () => time(["-e", ""], "", /^$/)
    ]
    const times = contenders.map(() => [])
    for (let turn = 0; turn <= RUNS; turn++) {
      for (const [index, run] of contenders.entries()) times[index].push(await run())
    }
    const [passed, blocked, node] = times.map((all) => median(all.slice(1)))
    const rows = [
      { name: "signalbox hook, a call that passes", value: passed, unit: "ms" },
      { name: "signalbox hook, a call that is blocked", value: blocked, unit: "ms" },
      { name: "The first hook, which starts the background process", value: times[0][0], unit: "ms" },
      { name: "Node with an empty script", value: node, unit: "ms" },
      atMost("The slower hook over Node", Math.max(passed, blocked) / node, "x", 3)
    ]
    return { title: "A hook with ten rules and history, from spawn to exit", rows }
  })
