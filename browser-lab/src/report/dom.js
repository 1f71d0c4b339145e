/** Building elements. Strings always become text nodes. */

/** @param {string} selector */
export const find = (selector) =>
  /** @type {HTMLInputElement} */ (document.querySelector(selector));

/**
 * `tag` may carry classes, as in `td.pass`.
 * @param {string} tag
 * @param {(Node | string | (Node | string)[])[]} children
 */
export function el(tag, ...children) {
  const [name = "", ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.className = classes.join(" ");
  for (const child of children.flat()) element.append(child);
  return element;
}

/** @param {string} text */
export const withCode = (text) =>
  text.split(/`([^`]*)`/).map((part, at) => (at % 2 ? el("code", part) : part));

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** `text` in a block, under `title` and a button that copies it.
 * @param {string} title @param {string} text */
export function copyable(title, text) {
  const block = el("pre", text);
  const button = el("button.copy", "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // A page that is served without TLS has no clipboard.
      getSelection()?.selectAllChildren(block);
      button.textContent = "Selected: press Ctrl+C";
    }
  });
  return el("div.copyable", el("p", el("small", title), " ", button), block);
}
