// Digits label at once, yet a name may begin with them: "401k plans". So the desk remembers each
// quick run of them, and takes its labels back if the keys that follow make it a name.
const LONGEST_RUN = 8;
const SUFFIX = /^\S{1,2}( |$)/;

class Run {
  // `before` is whatever the desk needs to go back to where the run began.
  constructor(before) {
    Object.assign(this, { before, keys: "", hasStray: false });
  }

  // A stray digit is one that no class has.
  add({ key, timeStamp }, isStray) {
    this.keys += key;
    this.hasStray ||= isStray;
    this.time = timeStamp;
  }

  // Whether there has been time to read the text that the last key brought.
  isOver({ timeStamp }) {
    return timeStamp - this.time > PAUSE_MS;
  }

  // Whether the run begins the name that `tail` ends. Where keys tick, a space is one of them.
  begins(tail, classes, { isWhole, ticks }) {
    const { keys } = this;
    if (keys.length > LONGEST_RUN || (tail.startsWith("/") && keys.length < 2)) return false;
    if (keys.endsWith(" ") && !ticks) return true;
    if (tail.length < 2 && !isWhole) return false; // One letter may be a slip.
    if (classes.some(({ name }) => folded(name).startsWith(folded(keys + tail)))) return true;
    // A new class may follow ticks at once, since they are on the same text. "401k" has a suffix.
    if (ticks && !this.hasStray && !/^\d\d+ $/.test(keys) && !(isWhole && SUFFIX.test(tail))) return false;
    // Someone who is quick may go straight on to a class that they know.
    const [best] = find(classes, tail, isWhole);
    if (!best || best.isNew) return true;
    return isWhole && tail.length < Math.min(Math.max(best.name.length, 2), 3);
  }

  // Whether an Enter ends the run as a name of its own, such as "12", and accepts nothing.
  isEndedBy({ timeStamp }, classes, { ticks }) {
    const { keys } = this;
    if (keys.length > LONGEST_RUN || (keys.length < 2 && timeStamp - this.time > PAUSE_MS / 2)) return false;
    return this.hasStray || (classes.some(({ name }) => name === keys) && !(ticks && keys.length < 2));
  }
}
