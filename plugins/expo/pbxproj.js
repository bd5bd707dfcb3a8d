// Edits a parsed project.pbxproj. The `xcode` package's own helpers would overwrite other targets'
// settings, make random IDs and add the legacy kind of watch app.
const crypto = require("node:crypto");

/**
 * @typedef {{ value: string, comment: string }} Ref
 * @typedef {import("expo/config-plugins").XcodeProject["hash"]["project"]["objects"][string]} Node
 */

/** Starts the ID of each object that is ours to update or remove. */
const PREFIX = "CA11BE";

/**
 * The parser keeps values as they are written, quotes and all. It also misreads a string that ends
 * in \\, so a backslash is written by its number.
 * @param {string} text
 */
function quote(text) {
  if (/^[A-Za-z_][\w.]*$/.test(text)) return text;
  return `"${text.replaceAll("\\", "\\U005c").replaceAll('"', '\\"').replaceAll("\n", "\\n")}"`;
}

/** @param {unknown} value */
function unquote(value) {
  return String(value)
    .replace(/^"(.*)"$/s, "$1")
    .replace(/\\U005c|\\(["\\])/g, (_, escaped) => escaped ?? "\\");
}

/**
 * A list setting may be written as one string, or as a word an element.
 * @param {unknown} value
 * @returns {string[]} as written
 */
function words(value) {
  if (Array.isArray(value)) return value;
  return (unquote(value).match(/(?:\\.|"[^"]*"|'[^']*'|\S)+/g) ?? []).map(quote);
}

class Pbxproj {
  /** @type {Set<string>} */
  #kept = new Set();

  /** @param {import("expo/config-plugins").XcodeProject} parsed */
  constructor(parsed) {
    this.sections = parsed.hash.project.objects;
    this.rootID = parsed.hash.project.rootObject;
  }

  /**
   * @param {string | Ref} ref
   * @returns {Node}
   */
  get(ref) {
    const id = typeof ref === "string" ? ref : ref.value;
    return Object.values(this.sections).find((section) => section[id])?.[id] ?? {};
  }

  /** @param {Ref} ref */
  isOurs(ref) {
    return ref.value.startsWith(PREFIX);
  }

  /**
   * Makes or updates one of our objects. A list that is there stays, with what others added to it.
   * @param {string} isa
   * @param {string} key tells the object from others of its kind, and so decides its ID
   * @param {string} comment
   * @param {Node} fields
   * @returns {Ref}
   */
  put(isa, key, comment, fields) {
    const digest = crypto.createHash("sha256").update(`${isa} ${key}`).digest("hex");
    const id = PREFIX + digest.slice(0, 18).toUpperCase();
    const ref = { value: id, comment: comment.replaceAll("*", "_") };
    this.sections[isa] ??= {};
    const section = this.sections[isa];
    section[id] ??= { isa };
    section[`${id}_comment`] = ref.comment;
    for (const [name, value] of Object.entries(fields)) {
      if (value.comment) {
        Object.assign(section[id], { [name]: value.value, [`${name}_comment`]: value.comment });
      } else if (typeof value === "object") {
        section[id][name] ??= value;
      } else {
        section[id][name] = typeof value === "string" ? quote(value) : value;
      }
    }
    this.#kept.add(id);
    return ref;
  }

  /**
   * Adds to a list of an object what it lacks.
   * @param {string | Ref} owner
   * @param {string} field
   * @param {Ref[]} refs
   */
  link(owner, field, refs) {
    const object = this.get(owner);
    /** @type {Ref[]} */
    const list = object[field] ?? [];
    object[field] = [...list, ...refs.filter((ref) => !list.some((have) => have.value === ref.value))];
  }

  /** Removes those of our objects that were not put, and their places in lists. */
  sweep() {
    /** @param {unknown} id */
    const isStale = (id) =>
      typeof id === "string" && id.startsWith(PREFIX) && !this.#kept.has(id.replace("_comment", ""));
    for (const [isa, section] of Object.entries(this.sections)) {
      for (const [id, object] of Object.entries(section)) {
        if (isStale(id)) {
          delete section[id];
        } else if (typeof object === "object") {
          for (const [field, list] of Object.entries(object)) {
            if (Array.isArray(list)) object[field] = list.filter((item) => !isStale(item.value ?? item));
          }
        }
      }
      if (Object.keys(section).length === 0) delete this.sections[isa];
    }
  }
}

module.exports = { Pbxproj, quote, unquote, words };
