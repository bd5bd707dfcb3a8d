// Runs in the core's own realm, for pxhost.c.
export { logText } from "../replay/log";
