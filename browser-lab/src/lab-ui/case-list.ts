// The cases, by file, under a filter.

import { byId, element } from "./dom.ts";
import type { CaseEntry } from "./messages.ts";

const OPEN_UP_TO = 60;

export class CaseList {
  private readonly buttons = new Map<CaseEntry, HTMLButtonElement>();
  private readonly groups = new Map<string, HTMLDetailsElement>();

  constructor(cases: CaseEntry[], choose: (entry: CaseEntry) => void) {
    for (const entry of cases) {
      const button = element("button", "", entry.name);
      button.onclick = () => choose(entry);
      this.buttons.set(entry, button);
      this.group(entry.file).append(button);
    }
    byId("cases").append(...this.groups.values());
    const filter = byId<HTMLInputElement>("filter");
    filter.oninput = () => this.filter(filter.value);
    this.filter("");
  }

  select(chosen: CaseEntry): void {
    for (const [entry, button] of this.buttons) button.ariaCurrent = String(entry === chosen);
    this.group(chosen.file).open = true;
  }

  /** Shows the verdict of a case's latest run. */
  mark(entry: CaseEntry, state: string): void {
    this.buttons.get(entry)?.setAttribute("data-state", state);
  }

  private group(file: string): HTMLDetailsElement {
    const group = this.groups.get(file) ?? element("details", "", element("summary", "", file));
    this.groups.set(file, group);
    return group;
  }

  private filter(text: string): void {
    const words = text.toLowerCase().split(/\s+/);
    const shown: CaseEntry[] = [];
    for (const [entry, button] of this.buttons) {
      button.hidden = !words.every((word) => entry.id.toLowerCase().includes(word));
      if (!button.hidden) shown.push(entry);
    }
    const files = new Set(shown.map((entry) => entry.file));
    for (const [file, group] of this.groups) {
      group.hidden = !files.has(file);
      group.open = shown.length <= OPEN_UP_TO;
    }
    byId("count").textContent = `${shown.length} of ${this.buttons.size} cases`;
  }
}
