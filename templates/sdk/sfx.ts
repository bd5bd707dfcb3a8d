import type { Host } from "./contract";

/** Sound effects, named by a union of strings or by the type of the phone's audio module. */
export type Sfx<T> = [T] extends [string]
  ? Readonly<Record<T, () => void>>
  : { readonly [K in keyof T]: T[K] extends (...args: infer A) => unknown ? (...args: A) => void : never };

/**
 * Turns `sfx.anyName()` into `host.haptic("anyName")`, so that code written for a phone's
 * sound effects runs on a watch unchanged. Arguments are dropped.
 */
export function createSfx<T = string>(host: Pick<Host, "haptic">): Sfx<T> {
  return new Proxy({} as Sfx<T>, {
    get(target, name) {
      // The language itself looks these up, when the object is printed, awaited or serialised.
      if (typeof name === "symbol" || name in target || name === "then" || name === "toJSON") {
        return Reflect.get(target, name);
      }
      return () => host.haptic(name);
    },
  });
}
