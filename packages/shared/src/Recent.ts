/** A Map that forgets what was set longest ago, so that neither callers nor upstreams can make it grow without end. */
export class Recent<Key, Value> extends Map<Key, Value> {
  constructor(private readonly capacity: number) {
    super()
  }

  override set(key: Key, value: Value): this {
    this.delete(key)
    if (this.size >= this.capacity) this.delete(this.keys().next().value as Key)
    return super.set(key, value)
  }
}
