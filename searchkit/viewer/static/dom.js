// Elements and controls. Text only ever becomes text nodes, so no name is read as markup.

export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}

export const button = (text, onclick, more = {}) => element("button", { type: "button", onclick, ...more }, text);
export const row = (...children) => element("div", { className: "row" }, ...children);
export const hint = (text) => element("p", {}, text);
export const section = (title, ...children) => element("section", {}, element("h2", {}, title), ...children);

function labelled(title, control, ...more) {
  control.setAttribute("aria-label", title);
  return Object.assign(element("label", {}, element("span", {}, title, ...more), control), { input: control });
}

/** `choices` are pairs of a value and its text. */
export function select(title, choices, value, change) {
  const options = choices.map(([key, text]) => element("option", { value: key, selected: `${key}` === `${value}` }, text));
  return labelled(title, element("select", { onchange: (event) => change(event.target.value) }, ...options));
}

export function field(title, value, change, more = {}) {
  return labelled(title, element("input", { value, onchange: (event) => change(event.target.value), ...more }));
}

export function slider(title, [min, max, step], value, change, shown = String) {
  const output = element("b");
  const input = element("input", { type: "range", min, max, step, value });
  const label = labelled(title, input, " ", output);
  label.refresh = () => output.replaceChildren(shown(input.valueAsNumber));
  input.oninput = () => {
    change(input.valueAsNumber);
    label.refresh();
  };
  label.refresh();
  return label;
}

/** Buttons of which one is pressed. */
export function toggles(choices, value, change) {
  const buttons = choices.map(([key, text]) =>
    button(text, (event) => {
      for (const each of buttons) each.ariaPressed = each === event.currentTarget;
      change(key);
    }, { "aria-pressed": key === value }));
  return buttons;
}

export function icon(path) {
  const [svg, shape] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  shape.setAttribute("d", path);
  svg.append(shape);
  return svg;
}

export const figure = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });
