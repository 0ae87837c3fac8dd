// Where the user writes, attaches and dictates.

import { complain, iconButton, notify, spinner } from "../shared/controls.js";
import { build, h } from "../shared/dom.js";
import { attach, pickFiles, upload } from "../shared/files.js";
import { icon } from "../shared/icons.js";
import { link } from "../shared/routes.js";
import { may, recall, remember, set, state } from "../shared/state.js";
import { act, request } from "../shared/turns.js";
import { call } from "../shared/wire.js";
import { nameOf, t } from "../shared/words.js";
import { warming, warmUp } from "./warming.js";

const input = build(h("textarea", { id: "message", rows: 2, oninput, onkeydown, onpaste }));
let draftOf;
let recorder = null;
let transcribing = 0;

function oninput() {
  write(input.value);
  warmUp();
}

function write(text) {
  if (input.value !== text) input.value = text;
  remember(`draft.${state.route.interview}`, text, "sessionStorage");
  grow();
}

function grow() {
  input.style.height = "auto";
  if (input.value && input.isConnected) input.style.height = `${input.scrollHeight}px`;
}

export function focusComposer() {
  if (!matchMedia("(pointer: coarse)").matches) input.focus();
}

function offerForCorrection(text) {
  write([input.value, text].filter(Boolean).join("\n"));
  input.focus();
}

/** A message that the server did not keep goes back to the box, so that it is never lost. */
export function say(action, how) {
  request(action, how).catch((error) => {
    if (error.isKept) return;
    offerForCorrection(action.text);
    complain(error);
  });
}

function submit(event) {
  event.preventDefault();
  const text = input.value.trim();
  focusComposer();
  if (!text) return;
  write("");
  say({ kind: "say", text, selection: state.selection });
  set({ selection: [], panel: state.panel === "review" ? "review" : null });
}

function onkeydown(event) {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
}

function onpaste(event) {
  const { files, types } = event.clipboardData;
  if (!files.length || types.includes("text/plain")) return;
  event.preventDefault();
  takeFiles([...files]);
}

export async function takeFiles(files) {
  for (const file of files) await takeFile(file).catch(complain);
}

/** draw.io keeps the whole diagram in the PNG and SVG that it saves, so those are read exactly, and not looked at. */
async function takeFile(file) {
  const isPicture = file.type.startsWith("image/") && file.type !== "image/svg+xml";
  const holdsDiagram = isPicture && /(tEXt|zTXt)(mxfile|mxGraphModel)/.test(await file.text());
  await (isPicture && !holdsDiagram ? transcribe(file, true) : attach(file));
}

export function chooseFiles() {
  pickFiles(takeFiles, { multiple: true });
}

async function transcribe(file, isPicture) {
  transcribing += 1;
  try {
    const values = { upload: await upload(file), is_picture: isPicture };
    let reply;
    do reply = await call("transcribe", values);
    while (reply.text === undefined);
    offerForCorrection(reply.text);
    notify(t("chat.check_text"));
  } finally {
    transcribing -= 1;
    set();
  }
}

async function dictate() {
  if (recorder) return recorder.stop();
  const stream = await navigator.mediaDevices?.getUserMedia({ audio: true }).catch(() => null);
  if (!stream) return notify(t("chat.no_microphone"), true);
  recorder = new MediaRecorder(stream);
  const pieces = [];
  recorder.ondataavailable = ({ data }) => pieces.push(data);
  recorder.onstop = () => {
    for (const track of stream.getTracks()) track.stop();
    recorder = null;
    transcribe(new File(pieces, t("chat.dictation")), false).catch(complain);
  };
  recorder.start();
  set();
}

export function destination() {
  const { name, destination: host, problem } = state.about.analyst;
  if (problem) return [icon("alert"), problem[state.language]];
  if (state.about.traced_to) return [icon("globe"), t("analyst.traced", { name: host ? name : t("settings.embedded"), hosts: [host, state.about.traced_to].filter(Boolean).join(", ") })];
  if (host) return [icon("globe"), t("analyst.sends", { name, host })];
  return [icon("lock"), t(state.about.is_shared ? "analyst.on_server" : "analyst.on_computer")];
}

function subject() {
  const names = state.selection.map((id) => nameOf(state.process.elements[id]));
  const clear = iconButton("close", t("chat.clear_selection"), () => set({ selection: [] }));
  return names.length > 0 && h("div.subject", h("span", t("chat.about", { names: names.join(", ") })), clear);
}

function listening() {
  const isOn = Boolean(state.view?.is_listening);
  const props = { type: "button", role: "switch", "aria-checked": isOn, title: t("chat.listen_hint"), onclick: () => act({ kind: "listen", on: !isOn }) };
  return h("button.switch", props, h("span.track"), t("chat.listen"));
}

export function composer() {
  if (!may("edit")) return h("div.composer", h("p.read-only", icon("lock"), t("chat.view_only")));
  const { interview } = state.route;
  if (draftOf !== interview) {
    const isJustCreated = draftOf === null && state.isNew;
    if (isJustCreated) remember("draft.null", "", "sessionStorage");
    write(isJustCreated ? input.value : (recall(`draft.${interview}`, "sessionStorage") ?? ""));
    draftOf = interview;
  }
  if (state.rescued) write([input.value, state.rescued].filter(Boolean).join("\n"));
  state.rescued = "";
  input.placeholder = t(state.view?.question ? "chat.answer_hint" : state.process?.step_count ? "chat.more_hint" : "chat.first_hint");
  input.setAttribute("aria-label", t("chat.message"));
  const { takes_pictures, takes_speech } = state.about.analyst;
  const mounted = () => {
    grow();
    if (!document.activeElement.closest(".outline")) focusComposer();
  };
  return h(
    "form.composer",
    { onsubmit: submit, mounted },
    h(
      "div.composer-box",
      subject(),
      input,
      h(
        "div.composer-tools",
        iconButton("clip", t("chat.attach"), chooseFiles),
        takes_pictures && iconButton("picture", t("chat.picture"), () => pickFiles(takeFiles, { accept: "image/*" })),
        takes_speech && iconButton(recorder ? "stop" : "microphone", t(recorder ? "chat.stop_dictating" : "chat.dictate"), dictate, { class: recorder && "recording" }),
        transcribing > 0 && h("span.hint.row", { role: "status" }, spinner(), t("chat.transcribing")),
        warming(),
        listening(),
        iconButton("send", t("chat.send"), null, { type: "submit", class: "send" }),
      ),
    ),
    link("settings", interview, { class: "destination" }, destination()),
  );
}
