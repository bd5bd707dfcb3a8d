/** Moves a test watch's clock on, and wakes its app whenever it asks. */
export function wait(w, ms) {
  const end = w.uptime + ms;
  for (let next = w.app.nextWake(); next !== null && w.uptime + next <= end; next = w.app.nextWake()) {
    w.uptime += next;
    w.wakes++;
    w.app.wake();
  }
  w.uptime = end;
}
