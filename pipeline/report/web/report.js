// The report: its parts are in the page, deflated.

import { App } from "./app.js";
import { Data } from "./data.js";

function unpack(name) {
  const bytes = Uint8Array.from(atob(document.getElementById(name).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

new App({ invitation: "Open a level to watch its solution." }).show(await Data.open(unpack));
