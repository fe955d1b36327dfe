/** An item's place in a list. */
export interface Link {
  /** Takes the item out. It does nothing the second time. */
  remove(): void
}

class Node<A> implements Link {
  previous: Node<A> = this
  next: Node<A> = this

  constructor(public item: A | undefined) {}

  remove(): void {
    this.previous.next = this.next
    this.next.previous = this.previous
    this.previous = this.next = this
    this.item = undefined
  }
}

/**
 * Items in the order in which they were added. Use it in place of a Set that every call enters and leaves: V8 keeps
 * replacing such a Set's table, and each discarded table holds on to its calls until the next full garbage collection.
 */
export class LinkedList<A extends object> implements Iterable<A> {
  /** Has no item, and joins the last node to the first. */
  private readonly sentinel = new Node<A>(undefined)

  get isEmpty(): boolean {
    return this.sentinel.next === this.sentinel
  }

  add(item: A): Link {
    const node = new Node(item)
    node.previous = this.sentinel.previous
    node.next = this.sentinel
    node.previous.next = node
    this.sentinel.previous = node
    return node
  }

  /** Goes through the items that are there when it is called, so any of them may be removed meanwhile. */
  [Symbol.iterator](): Iterator<A> {
    const items: Array<A> = []
    for (let node = this.sentinel.next; node.item !== undefined; node = node.next) items.push(node.item)
    return items.values()
  }
}
