/** HTML that is safe to place in a page. Only `markup` makes it. */
export interface Markup {
  readonly html: string;
}

type Part = string | number | Markup | readonly Part[];

/** A template in which every string stays text, both between tags and in a quoted attribute. */
export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return { html: String.raw({ raw: literals }, ...parts.map(render)) };
}

function render(part: Part): string {
  if (typeof part !== "object") return String(part).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return "html" in part ? part.html : part.map(render).join("");
}
