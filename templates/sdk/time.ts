/**
 * Limits a frame's duration to 0..100 ms, so that neither a suspension nor a clock set back
 * reaches an animation. Watches do this before `tick`; a phone's own frame loop should too.
 */
export function clampDt(dtMs: number): number {
  return dtMs > 0 ? Math.min(dtMs, 100) : 0;
}
