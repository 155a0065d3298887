// The server's event stream. EventSource hides both the status and the keep-alive comments, so this reads it by hand.
const SILENCE_MS = 40_000;

/** Gives each event's name until the stream ends, falls silent or is stopped. It never throws. */
export async function readEvents(stop: AbortSignal, onevent: (name: string) => void): Promise<void> {
  const reading = new AbortController();
  const abort = () => reading.abort();
  let watchdog = setTimeout(abort, SILENCE_MS);
  stop.addEventListener("abort", abort);
  try {
    const response = await fetch("/v1/events", { signal: reading.signal, cache: "no-store", headers: { Accept: "text/event-stream" } });
    if (!response.ok || !response.body) return;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = setTimeout(abort, SILENCE_MS);
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) if (line.startsWith("event:")) onevent(line.slice("event:".length).trim());
    }
  } catch {
    // However it ended, the caller connects again.
  } finally {
    clearTimeout(watchdog);
    stop.removeEventListener("abort", abort);
    abort();
  }
}

/** Waits, but no longer once the network is back or the wait is called off. */
export function pause(ms: number, stop: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      removeEventListener("online", done);
      stop.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, ms);
    addEventListener("online", done);
    stop.addEventListener("abort", done);
  });
}
