// The cases, by file, under a filter.

import { byId, element } from "./dom.ts";
import type { CaseEntry, CaseName } from "./messages.ts";

const OPEN_UP_TO = 60;

export const idOf = ({ file, name }: CaseName): string => `${file}::${name}`;

interface Group {
  details: HTMLDetailsElement;
  buttons: Map<string, HTMLButtonElement>;
}

export class CaseList {
  private readonly groups = new Map<string, Group>();
  private readonly search = byId<HTMLInputElement>("filter");
  private selected?: HTMLButtonElement;

  constructor(
    cases: CaseEntry[],
    private readonly choose: (entry: CaseEntry) => void,
  ) {
    for (const entry of cases) this.add(entry);
    this.search.oninput = () => this.filter();
    this.filter();
  }

  /** Takes the cases that a file has now. */
  update(file: string, cases: CaseEntry[]): void {
    const { buttons } = this.group(file);
    const names = cases.map(({ name }) => name);
    const isSame = JSON.stringify(names) === JSON.stringify([...buttons.keys()]);
    if (!isSame) {
      for (const button of buttons.values()) button.remove();
      buttons.clear();
    }
    for (const entry of cases) this.add(entry);
    if (!isSame) this.filter();
  }

  select(chosen: CaseName): void {
    const { details, buttons } = this.group(chosen.file);
    this.selected?.removeAttribute("aria-current");
    this.selected = buttons.get(chosen.name);
    this.selected?.setAttribute("aria-current", "true");
    details.open = true;
  }

  /** Shows the verdict of a case's latest run. */
  mark({ file, name }: CaseName, state: string): void {
    this.group(file).buttons.get(name)?.setAttribute("data-state", state);
  }

  private add(entry: CaseEntry): void {
    const { details, buttons } = this.group(entry.file);
    const button =
      buttons.get(entry.name) ?? details.appendChild(element("button", "", entry.name));
    button.onclick = () => this.choose(entry);
    buttons.set(entry.name, button);
  }

  private group(file: string): Group {
    const group = this.groups.get(file) ?? {
      details: byId("cases").appendChild(element("details", "", element("summary", "", file))),
      buttons: new Map(),
    };
    this.groups.set(file, group);
    return group;
  }

  private filter(): void {
    const words = this.search.value.toLowerCase().split(/\s+/);
    let [shown, all] = [0, 0];
    for (const [file, { details, buttons }] of this.groups) {
      const before = shown;
      for (const [name, button] of buttons) {
        const id = idOf({ file, name }).toLowerCase();
        button.hidden = !words.every((word) => id.includes(word));
        if (!button.hidden) shown += 1;
      }
      all += buttons.size;
      details.hidden = shown === before;
    }
    for (const { details } of this.groups.values()) details.open = shown <= OPEN_UP_TO;
    byId("count").textContent = `${shown} of ${all} cases`;
  }
}
