// The other ways to see the process: the plain graph, and the XML.

import { button, complain, loading, notify } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { Fetched } from "../shared/fetched.js";
import { set, state } from "../shared/state.js";
import { Viewport } from "./viewport.js";
import { t } from "../shared/words.js";

const xml = new Fetched("xml");
const graph = new Fetched("graph");
const graphView = new Viewport({ arrange: openGraph });
let graphOf = null;

const ofInterview = () => ({ interview: state.view.id });

/** A long graph opens at its start, large enough to read. */
function openGraph() {
  const { box, width } = graphView;
  const scale = Math.max(0.9, graphView.scaleToFit());
  graphView.centre({ ...box, width: Math.min(box.width, width / scale - 24) }, scale);
}

export function xmlTab() {
  const copy = (text) => navigator.clipboard.writeText(text).then(() => notify(t("copied")), complain);
  return xml.show(ofInterview(), [state.process.hash, state.view.phase], (text) => [
    h("pre.sheet-of-text", { tabindex: 0 }, text),
    navigator.clipboard && h("div.corner", button(t("copy"), () => copy(text), { picture: "copy" })),
  ]);
}

/** Streamlit draws the graph with Graphviz, out of sight. We show a copy, which can be panned and zoomed. */
export function graphTab() {
  return graph.show(ofInterview(), state.process.hash, ({ key }) => {
    if (graphOf !== key) {
      const drawn = document.querySelector(`.st-key-${key} svg[viewBox]:has(.node)`);
      if (!drawn) {
        setTimeout(set, 80);
        return loading();
      }
      graphOf = key;
      graphView.show(drawn.cloneNode(true));
      graphView.svg.removeAttribute("style");
      graphView.isUntouched = true;
      if (graphView.width) openGraph();
    }
    graphView.element.setAttribute("aria-label", t("tab.graph"));
    return h("div.graph", graphView.element, graphView.buttons());
  });
}
