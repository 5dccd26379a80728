// The list of candidates. A session lists them from the current one on, and this list keeps their first order.

import { button, byId } from "../page/dom";

const PAGE_SIZE = 12;

export class CandidateList {
  private readonly list = byId("candidates");
  private readonly pager = byId<HTMLButtonElement>("more-candidates");
  private words: string[] = [];
  private wordOffset = -1;
  private selectedIndex = 0;
  private pageIndex = 0;

  /** `select` takes an index into the session's order. */
  constructor(
    private readonly select: (index: number) => void,
    private readonly beforeRemoval: (list: HTMLElement) => void,
  ) {
    this.pager.onclick = () => {
      this.pageIndex = (this.pageIndex + 1) % Math.ceil(this.words.length / PAGE_SIZE);
      this.render();
    };
  }

  /** `candidates` are in the session's order, for the word that starts at `wordOffset`. */
  update(candidates: string[], wordOffset: number): void {
    const index = this.words.indexOf(candidates[0]);
    const rotated = [...this.words.slice(index), ...this.words.slice(0, index)];
    const isSameList = index >= 0 && wordOffset === this.wordOffset && rotated.join("\n") === candidates.join("\n");
    if (isSameList && index === this.selectedIndex) {
      return;
    }
    if (!isSameList) {
      this.words = candidates;
      this.wordOffset = wordOffset;
    }
    this.selectedIndex = isSameList ? index : 0;
    this.pageIndex = Math.floor(this.selectedIndex / PAGE_SIZE);
    this.render();
  }

  private render(): void {
    const { list, words } = this;
    const firstIndex = this.pageIndex * PAGE_SIZE;
    const page = words.slice(firstIndex, firstIndex + PAGE_SIZE);
    // A click is lost if its button is replaced, so the buttons of an unchanged page are reused.
    if (Array.from(list.children, (child) => child.textContent).join("\n") !== page.join("\n")) {
      this.beforeRemoval(list);
      list.replaceChildren(...page.map((word) => button(word, () => this.selectWord(word))));
      list.scrollLeft = 0;
    }
    for (const [offset, child] of Array.from(list.children).entries()) {
      child.ariaCurrent = firstIndex + offset === this.selectedIndex ? "true" : null;
    }
    const selected = list.querySelector("[aria-current]");
    if (selected) {
      // `scrollIntoView` would scroll the page too.
      const box = selected.getBoundingClientRect();
      const { left, right } = list.getBoundingClientRect();
      list.scrollLeft += Math.min(box.left - left, Math.max(0, box.right - right));
    }
    this.pager.hidden = words.length <= PAGE_SIZE;
  }

  private selectWord(word: string): void {
    const { words } = this;
    this.select((words.indexOf(word) - this.selectedIndex + words.length) % words.length);
  }
}
