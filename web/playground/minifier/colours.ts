// Colours a text by the tokens that the engine found in it, so that one's own grammar is coloured too.

import { RangeSetBuilder, StateEffect } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { TokenKind, Tokens } from "textmill";

/** A rule whose name says what it is gets the usual colour for that. Any other gets `tok-propertyName`. */
const CLASSES_BY_NAME: [RegExp, string][] = [
  [/string|template|regex|url/, "tok-string"],
  [/num|int|float|dimension|percent/, "tok-number"],
  [/keyword/, "tok-keyword"],
  [/open|close|colon/, "tok-punctuation"],
  [/name|ident|word/, "tok-variableName"],
];

const setTokens = StateEffect.define<Tokens | undefined>();

export function colour(view: EditorView, tokens: Tokens | undefined): void {
  view.dispatch({ effects: setTokens.of(tokens) });
}

/** Only what is in view is decorated, since a large file has millions of tokens. */
class Colours {
  decorations: DecorationSet = Decoration.none;
  private tokens: Tokens | undefined;

  update(update: ViewUpdate): void {
    const effects = update.transactions.flatMap((transaction) => transaction.effects);
    const arrival = effects.find((effect) => effect.is(setTokens));
    if (arrival) {
      this.tokens = arrival.value;
      this.decorations = this.tokens ? decorate(update.view, this.tokens) : Decoration.none;
    } else if (update.docChanged) {
      // The old colours move with the text until the new ones come.
      this.tokens = undefined;
      this.decorations = this.decorations.map(update.changes);
    } else if (update.viewportChanged && this.tokens) {
      this.decorations = decorate(update.view, this.tokens);
    }
  }
}

export const colours = ViewPlugin.fromClass(Colours, { decorations: (plugin) => plugin.decorations });

function decorate(view: EditorView, { starts, ends, kindIndexes, kinds }: Tokens): DecorationSet {
  const marks = kinds.map((kind) => Decoration.mark({ class: classOf(kind), attributes: { title: kind.name } }));
  const builder = new RangeSetBuilder<Decoration>();
  let index = 0;
  for (const { from, to } of view.visibleRanges) {
    index = Math.max(index, firstPast(ends, from));
    for (; index < starts.length && starts[index] < to; index += 1) {
      builder.add(starts[index], ends[index], marks[kindIndexes[index]]);
    }
  }
  return builder.finish();
}

function classOf({ name, role }: TokenKind): string {
  if (role === "token") {
    const found = CLASSES_BY_NAME.find(([pattern]) => pattern.test(name));
    return found?.[1] ?? "tok-propertyName";
  }
  if (role === "comment") {
    return "tok-comment";
  }
  return role === "keyword" || /\p{Letter}/u.test(name) ? "tok-keyword" : "tok-punctuation";
}

/** The index of the first of the sorted offsets that is greater than `offset`. */
function firstPast(offsets: Uint32Array, offset: number): number {
  let low = 0;
  let high = offsets.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (offsets[middle] > offset) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}
