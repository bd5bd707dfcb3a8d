// Plays events through the apps' own lifecycle, on any engine. docs/replay-format.md describes
// the events and the trace.
import { type CheckedCore, Trait } from "../sdk/lifecycle/checked-core";
import { Lifecycle } from "../sdk/lifecycle/lifecycle";
import { Outcome } from "../sdk/lifecycle/platform";
import { type Folder, NEWEST } from "../sdk/lifecycle/saves";

/** As px_work. */
export enum Work {
  Start,
  Press,
  Frame,
  Save,
  /** A call to a core that ticks every frame, which holds that frame up. */
  CallInFrame,
  Call,
  ExtraSave,
}

/** Which kind of save is under way. */
export enum Saving {
  No,
  Scripted,
  /** A wearer cannot tell which random numbers such a save used up, so it must use up none. */
  Extra,
}

/** What differs from one engine to the next. */
export interface Engine<Layers> {
  setZone(name: string): void;
  setNow(ms: number): void;
  /** Makes the next start use a fresh realm, whose `Math.random` has this seed. */
  load(seed: number): void;
  start(saved: string | null): CheckedCore<Layers>;
  setSaving(saving: Saving): void;
  hour(): number;
  /** Whether the player must yield, so that the core's promise jobs can run. */
  mayHaveJobs(): boolean;

  line(kind: string, text: string): void;
  traceLayers(layers: Layers): void;
  endFrame(): void;

  /** QuickJS has these, for the budget. */
  calibrate?(): void;
  beginWork?(): void;
  endWork?(work: Work): void;
  /** Node has this. It refuses what JSON.stringify loses from a save, and unless told otherwise a NaN anywhere. */
  refuseNaN?(onlyInSaves: boolean): void;
}

function folderInMemory(): Folder {
  const files = new Map<string, string>();
  return {
    read: (name) => files.get(name) ?? null,
    write: (name, text) => files.set(name, text),
    remove: (name) => files.delete(name),
    rename(from, to) {
      const text = files.get(from);
      if (text !== undefined) files.set(to, text);
      files.delete(from);
    },
  };
}

/** Plays one script. It throws any error of the core, even one that an app would get past. */
export class Player<Layers> {
  private readonly engine: Engine<Layers>;
  private folder = folderInMemory();
  private lifecycle: Lifecycle<Layers> | undefined;
  private core: CheckedCore<Layers> | undefined;
  private traits = 0;
  private now = 0;
  private failure: { error: unknown } | undefined;
  private afterJobs: (() => void) | undefined;

  // A golden holds the scene as the core gave it, before the lifecycle readies it for drawing.
  private scene = "";
  private tracedScene = "";
  private layers: Layers | null = null;

  private savesEveryFrame = false;
  private extraSaves = { every: 0, dueIn: 0 };

  constructor(engine: Engine<Layers>) {
    this.engine = engine;
  }

  /** An event is a line of "KIND NOW REST", with NOW in milliseconds since 1970. */
  *play(events: string): Generator<void> {
    for (const event of events.split("\n")) {
      if (!event) continue;
      const [kind = "", time = ""] = event.split(" ", 2);
      this.setNow(Number(time));
      yield* this.playEvent(kind, event.slice(kind.length + time.length + 2));
    }
  }

  private *playEvent(kind: string, rest: string): Generator<void> {
    const { engine } = this;
    const numbers = () => rest.split(" ").map(Number);
    switch (kind) {
      case "zone":
        return engine.setZone(rest);
      case "load":
        this.folder = folderInMemory();
        return this.folder.write(NEWEST, JSON.parse(rest));
      case "start":
        return yield* this.start(...numbers());
      case "ticks":
        return yield* this.ticks(...numbers());
      case "press":
        yield* this.timed(Work.Press, () => this.running().press(rest));
        if (this.maySave() && engine.mayHaveJobs()) yield;
        return;
      case "call":
        yield* this.call(rest);
        if (this.maySave() && engine.mayHaveJobs()) yield;
        return;
      case "resume":
        if (this.traits & Trait.sleeps) yield* this.timed(Work.Frame, () => this.running().catchUp());
        return;
      case "save":
        return yield* this.save();
      case "hour":
        return engine.line("hour", `${engine.hour()}`);
      case "calibrate":
        return engine.calibrate?.();
      case "refuse-nan":
        return engine.refuseNaN?.(rest === "in-saves");
      case "audit":
        this.savesEveryFrame = true;
        return;
      case "extra-saves":
        this.extraSaves = { every: Number(rest), dueIn: Number(rest) };
        return;
      default:
        throw new Error(`the replay holds the unknown event ${kind}`);
    }
  }

  private *start(seed = 0, lastFrameMs = this.now): Generator<void> {
    const { engine } = this;
    engine.load(seed);
    if (engine.mayHaveJobs()) yield;
    const lifecycle = new Lifecycle<Layers>(
      {
        folder: this.folder,
        start: (saved) => this.noteScenes(engine.start(saved)),
        now: () => this.now,
        uptime: () => 0, // nothing is ever due: the events say when to tick and to save
        afterJobs: (next) => {
          this.afterJobs = next;
        },
        showFrame: (layers) => {
          this.layers = layers;
          if (this.traits && layers !== null) engine.traceLayers(layers);
        },
        effect: (name, json) => engine.line("effect", `${name} ${json}`),
        showScene: () => this.traceScene(),
        showsMenu: false,
        showMessage() {},
        showSaving() {},
        report: (error) => {
          this.failure ??= { error };
        },
      },
      lastFrameMs,
    );
    this.lifecycle = lifecycle;
    yield* this.timed(Work.Start, () => lifecycle.resume());
  }

  private noteScenes(core: CheckedCore<Layers>): CheckedCore<Layers> {
    this.core = core;
    this.traits = core.traits;
    const scene = () => {
      this.scene = core.scene();
      return this.scene;
    };
    return { ...core, scene };
  }

  private traceScene(): void {
    const scene = this.scene || "null";
    if (scene !== this.tracedScene) this.engine.line("scene", scene);
    this.tracedScene = scene;
  }

  /** An error's text differs between engines, so the trace says only that the call threw. */
  private call(event: string): Generator<void> {
    const [expected = "", name = ""] = event.split(" ", 2);
    const json = event.slice(expected.length + name.length + 2);
    this.engine.line("call", `${name} ${json}`);
    return this.timed(this.traits === Trait.api ? Work.CallInFrame : Work.Call, () =>
      this.running().call(name, json, (outcome, text, thrown) => {
        const isFault = thrown?.name === "TypeError" || thrown?.name === "ReferenceError";
        if (this.failure) return;
        if (outcome === Outcome.failed) {
          this.failure = { error: `ApiError: ${text}` };
        } else if (!thrown && expected === "throws") {
          this.failure = { error: `ApiError: ${name}() returned, but the scenario says that it throws` };
        } else if (thrown && (expected === "returns" || (expected === "may-refuse" && isFault))) {
          this.failure = { error: text + thrown.frames };
        } else {
          this.engine.line(thrown ? "threw" : "result", thrown ? name : `${name} ${text}`);
        }
      }),
    );
  }

  /** This loop is nearly all of a replay, so it makes no generator that it does not need. */
  private *ticks(count = 0, stepMs = 0): Generator<void> {
    const { engine } = this;
    const lifecycle = this.running();
    for (let left = count; left > 0; left--, this.setNow(this.now + stepMs)) {
      if (!this.traits) {
        engine.beginWork?.();
        lifecycle.tick();
        this.check();
        if (engine.mayHaveJobs()) yield;
        this.finishEvent();
        engine.endWork?.(Work.Frame);
        this.check();
        if (engine.mayHaveJobs()) yield;
        if (this.layers !== null) engine.traceLayers(this.layers);
        this.traceScene();
      } else if (lifecycle.isDue(this.now)) {
        yield* this.timed(Work.Frame, () => lifecycle.tick());
      }
      if (this.savesEveryFrame) yield* this.save();
      if (this.maySave() && engine.mayHaveJobs()) yield;
      engine.endFrame();
    }
  }

  /** The trace holds what reached the folder, which is what a wearer would get back. */
  private *save(): Generator<void> {
    yield* this.timed(Work.Save, () => {
      this.engine.setSaving(Saving.Scripted);
      this.running().save();
      this.engine.setSaving(Saving.No);
    });
    this.engine.line("save", this.folder.read(NEWEST) ?? "");
  }

  /**
   * An app saves whenever it sees fit. Nothing reads these saves, so they skip the folder. Large
   * ones are made less often, to bound the time. Returns whether one was due.
   */
  private maySave(): boolean {
    const { engine, extraSaves } = this;
    if (extraSaves.every === 0 || --extraSaves.dueIn > 0) return false;
    engine.setSaving(Saving.Extra);
    engine.beginWork?.();
    const size = this.core?.save().length ?? 0;
    engine.endWork?.(Work.ExtraSave);
    engine.setSaving(Saving.No);
    extraSaves.dueIn = extraSaves.every * Math.min(1 + Math.floor(size / 4096), 250);
    return true;
  }

  private *timed(work: Work, call: () => void): Generator<void> {
    this.engine.beginWork?.();
    call();
    while (this.afterJobs) {
      this.check();
      if (this.engine.mayHaveJobs()) yield;
      this.finishEvent();
    }
    this.engine.endWork?.(work);
    this.check();
    if (this.engine.mayHaveJobs()) yield;
  }

  private finishEvent(): void {
    const { afterJobs } = this;
    this.afterJobs = undefined;
    afterJobs?.();
  }

  private check(): void {
    if (this.failure) throw this.failure.error;
  }

  private running(): Lifecycle<Layers> {
    if (!this.lifecycle) throw new Error("the replay holds an event before its start");
    return this.lifecycle;
  }

  private setNow(ms: number): void {
    this.now = ms;
    this.engine.setNow(ms);
  }
}
