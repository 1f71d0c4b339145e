// The fields for a workflow's inputs. What is typed is kept for as long as the page is open.

import { byId, element } from "./dom.ts";
import type { InputField } from "./messages.ts";

const TEXT_TYPES = ["string", "path"];
const typed = new Map<string, Map<string, string>>();
let shown = "";

/** Leaves the fields, and so the focus, alone unless the workflow's inputs have changed. */
export function showInputs(file: string, inputs: InputField[]): void {
  const key = JSON.stringify([file, inputs]);
  if (key === shown) return;
  shown = key;
  const values = typed.get(file) ?? new Map<string, string>();
  typed.set(file, values);
  byId("inputs").replaceChildren(...inputs.map((input) => field(input, values)));
}

export function typedInputs(file: string): Record<string, string> {
  return Object.fromEntries(typed.get(file) ?? []);
}

function field({ name, type, given }: InputField, values: Map<string, string>): HTMLElement {
  const box = element("textarea", "");
  const isText = TEXT_TYPES.includes(type);
  box.rows = isText ? 2 : 1;
  box.spellcheck = false;
  box.ariaLabel = name;
  box.placeholder = given ?? "";
  box.value = values.get(name) ?? "";
  box.oninput = () => values.set(name, box.value);
  const hint = element("small", "", isText ? type : `${type}, as JSON`);
  return element("label", "input", element("span", "", name, " ", hint), box);
}
