// Asking the studio's server.

/**
 * The versions of the runs that the page knows of: the last that ended, the one whose levels are shown, and
 * the failed one whose hand-made levels are.
 */
export const seen = { version: null, shown: null, drafts: null };

/** Milliseconds between two looks at the studio's status. */
export const POLL = 250;

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export async function request(what, more) {
  const body = JSON.stringify({ do: what, ...more });
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("/api", { method: "POST", headers, body }).catch(() => null);
  if (!response) throw new Error("the studio has stopped");
  const reply = response.ok ? await response.json() : { error: await response.text() };
  if (reply.error) throw new Error(reply.error.replace(/^error: /, ""));
  return reply;
}

/** A question that changes nothing. If a run has ended meanwhile, it is put again, to that run. */
export async function askAbout(replay, what, more) {
  const version = () => (replay.isDraft && seen.drafts) || seen.shown || seen.version;
  const first = version();
  try {
    return await request(what, { version: first, ...more });
  } catch (error) {
    for (let waits = 0; waits < 8 && version() === first && /have changed since/.test(error.message); waits += 1) await pause(POLL);
    if (version() === first) throw error;
    return request(what, { version: version(), ...more });
  }
}

/** Parts are fetched one at a time, which leaves connections free for play. */
export function partsOf(version) {
  let last = Promise.resolve();
  return (name) => {
    const next = () => request("part", { version, name });
    return (last = last.then(next, next));
  };
}
