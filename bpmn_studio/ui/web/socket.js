// The component through which wire.js and the server reach each other. It draws nothing.

export default function ({ data, setTriggerValue }) {
  window.studioSocket = { data, send: (calls) => setTriggerValue("calls", calls) };
  window.dispatchEvent(new Event("studio-socket"));
}
