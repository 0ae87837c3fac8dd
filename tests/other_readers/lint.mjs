// Prints, as JSON, what bpmnlint's recommended rules say about each file named on the command line.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { BpmnModdle } from "bpmn-moddle";

const require = createRequire(import.meta.url);
const { Linter } = require("bpmnlint");
const NodeResolver = require("bpmnlint/lib/resolver/node-resolver");

const found = [];
for (const path of process.argv.slice(2)) {
  const { rootElement } = await new BpmnModdle().fromXML(readFileSync(path, "utf8"));
  const linter = new Linter({ config: { extends: "bpmnlint:recommended" }, resolver: new NodeResolver({ require }) });
  const reports = Object.entries(await linter.lint(rootElement));
  found.push(reports.flatMap(([rule, list]) => list.map(({ id, category }) => ({ rule, id, category }))));
}
console.log(JSON.stringify(found));
