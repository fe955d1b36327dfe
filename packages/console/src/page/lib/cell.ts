/** State that outlives a view, such as the traffic already loaded or a call that is still running. */
import { useLayoutEffect, useState } from "preact/hooks"

export class Cell<A> {
  private readonly listeners = new Set<() => void>()

  constructor(private current: A) {}

  get value(): A {
    return this.current
  }

  set(next: A): void {
    if (Object.is(next, this.current)) return
    this.current = next
    for (const listener of this.listeners) listener()
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }
}

export const useCell = <A>(cell: Cell<A>): A => {
  const [, setSeen] = useState(() => cell.value)
  useLayoutEffect(() => {
    const catchUp = () => setSeen(() => cell.value)
    catchUp()
    return cell.subscribe(catchUp)
  }, [cell])
  return cell.value
}
