// Finds and makes the page's elements.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id @param {new () => T} [Type] @returns {T}
 */
export function byId(id, Type) {
  const found = document.getElementById(id);
  if (!(found instanceof (Type ?? HTMLElement))) throw new Error(`the page has no ${id}`);
  return /** @type {T} */ (found);
}

/**
 * Makes an element. Strings among its children become text nodes, never markup.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name @param {Partial<HTMLElementTagNameMap[Name]>} properties @param {(Node | string)[]} children
 */
export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/**
 * Returns a colour of the current theme.
 * @param {string} name
 */
export const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** @param {HTMLCanvasElement} canvas */
export const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
