import { messageOf } from "@signalbox/shared/Errors"
import { Cause, Schema } from "effect"
import { expect, it } from "vitest"

class NoItem extends Schema.TaggedError<NoItem>()("NoItem", { item: Schema.String }) {}

it.each([
  ["text", "Disk is full", "Disk is full"],
  ["an Error", new Error("Disk is full"), "Disk is full"],
  ["a rejected Promise", new Cause.UnknownException(new Error("Disk is full")), "Disk is full"],
  ["several errors in one", new AggregateError([new Error("No IPv6"), new Error("No IPv4")]), "No IPv6; No IPv4"],
  ["a tag and its fields", new NoItem({ item: "x" }), 'NoItem { "item": "x" }'],
  ["a tag alone", { _tag: "Locked" }, "Locked"],
  ["an object that says nothing", { toString: 0 }, "Unknown error"]
])("finds the words of %s", (_, error, words) => expect(messageOf(error)).toBe(words))
