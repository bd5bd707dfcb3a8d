// QuickJS turns local time into UTC with the offset in force at the wrong
// instant, and is an hour out around a change of offset. pxhost runs this first.
// It redoes that one step as ECMA-262 defines it, in UTC(t).
(() => {
  const { apply, construct } = Reflect;
  const { UTC, parse, prototype } = Date;
  const { getTime, setTime, getTimezoneOffset } = prototype;
  const scratch = new Date(0);
  const DAY = 864e5;

  const offsetAt = (/** @type {number} */ time) => {
    setTime.call(scratch, time);
    return getTimezoneOffset.call(scratch) * 6e4;
  };

  // A time that is repeated or skipped takes the offset from before the change.
  const toUTC = (/** @type {number} */ local) => {
    const before = offsetAt(local - DAY) || 0;
    if (offsetAt(local + before) === before) return local + before;
    const after = offsetAt(local + DAY);
    return local + (offsetAt(local + after) === after ? after : before);
  };

  const isText = (/** @type {unknown} */ value) => typeof value === "string" || value instanceof String;

  const parseText = (/** @type {string} */ text) => {
    const time = parse(text);
    if (/^([+-]\d\d)?\d{4}(-\d\d){0,2}(T|$)/.test(text)) {
      return /T[\d:.,]+$/.test(text) ? toUTC(parse(`${text}Z`)) : time;
    }
    // In other formats the last zone wins, so one in front counts only for local time.
    const local = parse(`UTC ${text}`);
    return Number.isNaN(time) || local === parse(`EST ${text}`) ? time : toUTC(local);
  };

  /** A proxy keeps the function's name and length. @type {(owner: any, name: string, body: (self: Date, args: any[]) => number) => void} */
  const replace = (owner, name, body) => {
    owner[name] = new Proxy(owner[name], { apply: (_, self, args) => body(self, args) });
  };

  for (const unit of ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"]) {
    const setInUTC = Reflect.get(prototype, `setUTC${unit}`);
    replace(prototype, `set${unit}`, (date, args) => {
      const time = getTime.call(date);
      return setTime.call(date, toUTC(apply(setInUTC, new BuiltIn(time - offsetAt(time)), args)));
    });
  }
  replace(prototype, "setYear", (date, [value]) => {
    const year = Math.trunc(value);
    return prototype.setFullYear.call(date, year >= 0 && year <= 99 ? 1900 + year : year);
  });
  replace(Date, "parse", (_, [text]) => parseText(`${text}`));

  const BuiltIn = Date;
  globalThis.Date = prototype.constructor = new Proxy(BuiltIn, {
    construct(_, args, subclass) {
      if (args.length > 1) return construct(BuiltIn, [toUTC(apply(UTC, undefined, args))], subclass);
      return construct(BuiltIn, isText(args[0]) ? [parseText(`${args[0]}`)] : args, subclass);
    },
  });
})();
