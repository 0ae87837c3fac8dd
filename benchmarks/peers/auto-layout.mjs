// usage: node auto-layout.mjs OUT_DIR RUNS FILE...
// Lays each file out with bpmn-auto-layout, and prints a line of JSON with its best time once warm.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { layoutProcess } from "bpmn-auto-layout";

const [outDir, runs, ...files] = process.argv.slice(2);

async function timed(xml) {
  const [clock, cpu] = [performance.now(), process.cpuUsage()];
  const result = await layoutProcess(xml);
  const { user, system } = process.cpuUsage(cpu);
  // Node's helper threads count as CPU time, and other programs as clock time: the peer gets the lesser.
  return { xml: result.xml ?? result, ms: Math.min(performance.now() - clock, (user + system) / 1000) };
}

for (const file of files) {
  try {
    const xml = readFileSync(file, "utf8");
    let best = await timed(xml);
    // A run of seconds is warm long before it ends, so one more is enough.
    for (let run = 0; run < (best.ms > 2000 ? 1 : Number(runs)); run++) {
      const again = await timed(xml);
      best = again.ms < best.ms ? again : best;
    }
    writeFileSync(join(outDir, basename(file)), best.xml);
    console.log(JSON.stringify({ file: basename(file), ms: best.ms }));
  } catch (error) {
    console.log(JSON.stringify({ file: basename(file), error: String(error.message) }));
  }
}
