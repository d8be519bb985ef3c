// Shows the end of a pod's log, as text. It follows only while the reader is at the bottom and has nothing selected.
const PERIOD = 2000;
const TERMINAL_COLOUR = /\x1b\[[0-9;]*m/g;

export async function followLog() {
  const log = document.getElementById("log");
  if (log && !document.hidden) await refresh(log, document.getElementById("log-state"));
  setTimeout(followLog, PERIOD);
}

async function refresh(log, state) {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
  if (!atEnd || (!getSelection().isCollapsed && log.contains(getSelection().anchorNode))) {
    state.textContent = "Paused while you read. Scroll to the end to follow.";
    return;
  }
  try {
    const answer = await fetch(log.dataset.source, { signal: AbortSignal.timeout(10000) });
    if (!answer.ok) {
      state.textContent = `Not following. ${(await answer.json()).detail}`;
      return;
    }
    log.textContent = (await answer.text()).replace(TERMINAL_COLOUR, "");
    log.scrollTop = log.scrollHeight;
    state.textContent = log.textContent ? "Following the last 1,000 lines." : "It has written nothing yet.";
  } catch {
    state.textContent = "Not following. The gateway can't be reached.";
  }
}
