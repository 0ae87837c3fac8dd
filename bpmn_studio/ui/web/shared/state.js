// What the page shows. `view`, `turns` and `process` are copies of the last finished turn, and are only ever replaced.

export const state = {
  language: "en",
  theme: "system",
  route: { page: null, interview: null },
  about: null,
  outbox: [],
  rescued: "",
  isStalled: false,
  menu: null,
  dialog: null,
  toast: null,
  announcement: "",
  ...nothingOpen(),
};

export function nothingOpen() {
  return {
    isNew: false,
    view: null,
    turns: [],
    process: null,
    problem: null,
    progress: null,
    diagram: null,
    tab: "diagram",
    panel: null,
    selection: [],
    scenario: null,
    preview: null,
    sources: [],
    source: null,
  };
}

let draw = () => {};
let isDue = false;

export function drawWith(painter) {
  draw = painter;
}

export function set(changes = {}) {
  Object.assign(state, changes);
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

/** The outline has the diagram beside it. */
export function tabWithDiagram() {
  return state.tab === "steps" ? "steps" : "diagram";
}

const LADDER = ["view", "edit", "approve", "own"];

export function may(needed, access = state.view?.access ?? "own") {
  return LADDER.indexOf(access) >= LADDER.indexOf(needed);
}

/** A browser may forbid storage, or have none left. The page works without it. */
export function recall(name, store = "localStorage") {
  try {
    return JSON.parse(window[store].getItem(`bpmn-studio.${name}`));
  } catch {
    return null;
  }
}

export function forget(name, store = "localStorage") {
  try {
    window[store].removeItem(`bpmn-studio.${name}`);
  } catch {
    // As above.
  }
}

export function remember(name, value, store = "localStorage") {
  try {
    window[store].setItem(`bpmn-studio.${name}`, JSON.stringify(value));
  } catch {
    // As above.
  }
}
