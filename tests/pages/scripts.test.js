// The scripts that hold a user's labels, run without a page.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { test } = require("node:test");

const FILES = ["common/outbox.js", "common/finder.js", "label/keyboard.js", "label/run.js"];
const source = FILES.map((file) => readFileSync(join(__dirname, "../../pages", file), "utf8")).join("\n");
const load = new Function("localStorage", "performance", "window", `${source}; return { Outbox, find, arrange, meaningOf, Run };`);
const { find, arrange, meaningOf, Run } = load();

class Storage {
  setItem(key, value) {
    this[key] = value;
  }
  removeItem(key) {
    delete this[key];
  }
}

function tab(storage, clock = { time: 0 }, by = "user") {
  const { Outbox } = load(storage, { now: () => clock.time }, {});
  const sent = [];
  return Object.assign(new Outbox((message) => sent.push(message), () => {}, by), { sent });
}

const labels = (actions) => actions.map(({ label }) => label);
const receipt = ({ id, actions }) => ({ id, done: actions.map(({ uid }) => uid), elsewhere: [] });

test("actions wait in order until their own receipt comes", () => {
  const outbox = tab(new Storage());
  for (const label of "abc") outbox.add({ label });
  outbox.flush();
  outbox.add({ label: "d" });
  outbox.flush();
  assert.deepEqual(outbox.sent.map(({ actions }) => labels(actions)), [["a", "b", "c"]]);
  outbox.receive(receipt(outbox.sent[0]));
  assert.deepEqual(labels(outbox.waiting()), ["d"]);
});

test("silence means offline, and the same actions are sent again", () => {
  const clock = { time: 0 };
  const outbox = tab(new Storage(), clock);
  const uid = outbox.add({ label: "a" });
  for (; clock.time <= 3000; clock.time += 1000) outbox.flush();
  assert.ok(outbox.offline);
  assert.deepEqual(outbox.sent.map(({ actions }) => actions[0].uid), [uid, uid, uid, uid]);
  outbox.receive(receipt(outbox.sent[0]));
  assert.deepEqual([outbox.offline, outbox.waiting()], [false, []]);
});

test("another tab delivers what a closed one left, and keeps what is for another server", () => {
  const storage = new Storage();
  const closed = tab(storage);
  const [here, elsewhere] = [closed.add({ label: "a" }), closed.add({ label: "b" })];
  const other = tab(storage);
  other.flush();
  other.receive({ id: other.sent[0].id, done: [here], elsewhere: [elsewhere] });
  assert.deepEqual([labels(other.waiting()), labels(tab(storage).waiting())], [[], ["b"]]);
});

test("one person's unsent actions are not the next person's", () => {
  const storage = new Storage();
  tab(storage, undefined, "first").add({ label: "a" });
  assert.deepEqual(["next", "user", "first"].map((by) => tab(storage, undefined, by).waiting().length), [0, 0, 1]);
});

test("a full storage loses nothing while the tab lives", () => {
  class Full extends Storage {
    setItem() {
      throw new Error("quota");
    }
  }
  const outbox = tab(new Full());
  outbox.add({ label: "a" });
  assert.deepEqual(labels(outbox.waiting()), ["a"]);
});

const MANY = [..."abcdefghijk"].map((letter) => `zz${letter}`);
for (const [names, typed, first] of [
  [["irrelevant"], "relevant", "new"],
  [["not spam"], "spam", "new"],
  [["not spam", ...MANY], "spam", "new"],
  [["not spam", "spam"], "not s", "not spam"],
  [["World news"], "World", "new"],
  [["World news", ...MANY], "news", "new"],
  [["World news"], "Wor", "World news"],
  [["card_payment_wrong_exchange_rate", "exchange_rate", ...MANY], "exchange rate", "exchange_rate"],
  [["card_payment_wrong_exchange_rate", ...MANY], "wrong exch", "card_payment_wrong_exchange_rate"],
  [["Sci/Tech", "World"], "Sci", "Sci/Tech"],
  [["Sci/Tech", "World"], "tech", "Sci/Tech"],
  [["Sci/Tech"], "sci tech", "Sci/Tech"],
  [["A"], "A-", "new"],
  [["billing address", "Billing"], "billing", "Billing"],
]) {
  test(`typing "${typed}" beside ${names[0]} gives ${first}`, () => {
    const [best] = find(names.map((name) => ({ name })), typed);
    assert.equal(best.isNew ? "new" : best.name, first);
  });
}

test("no class moves under a key while its card is on screen", () => {
  const classes = MANY.concat("last").map((name, label) => ({ name, label }));
  const card = { likeliest: [5, 3] };
  const shown = arrange(classes, card);
  assert.deepEqual(shown.slice(0, 3).map(({ label, key }) => [label, key]), [[5, 0], [3, 1], [11, 2]]);
  const after = arrange(classes.filter(({ label }) => label !== 5), card, shown);
  assert.deepEqual(after.slice(0, 2).map(({ label, key }) => [label, key]), [[3, 1], [11, 2]]);
});

test("a French keyboard's digits work with and without Shift, and type once a name is begun", () => {
  assert.equal(meaningOf({ key: "é", code: "Digit2", shiftKey: false }, false), 1);
  assert.equal(meaningOf({ key: "2", code: "Digit2", shiftKey: true }, false), 1);
  assert.equal(meaningOf({ key: "é", code: "Digit2", shiftKey: false }, true), undefined);
});

test("a class that is named by a digit has that key, however many there are", () => {
  for (const names of [["3", "other", "1"], ["10", ..."9876543210"]]) {
    const classes = names.map((name, label) => ({ name, label, key: label < 10 ? label : null }));
    for (const { name, key } of arrange(classes, { likeliest: [0] })) {
      if (name.length === 1) assert.equal("1234567890"[key], name);
      else assert.ok(key === null || !names.includes("1234567890"[key]));
    }
  }
});

for (const [keys, tail, isName] of [
  ["401", "k plans", true],
  ["2024 ", "Olympics", true],
  ["5", "G", true],
  ["1", "st class", true],
  ["24", "/7", true],
  ["1", "Olympics", false],
  ["12", "gam", false],
  ["1", "no", false],
  ["2", "/2nd", false],
  ["123123123", "praise", false],
]) {
  test(`"${keys}" and at once "${tail}" are ${isName ? "one name" : "labels and a name"}`, () => {
    const run = new Run();
    for (const key of keys) run.add({ key, timeStamp: 0 }, false);
    const classes = ["Olympics", "Games", "first class", "no"].map((name) => ({ name }));
    assert.equal(run.begins(tail, classes, { isWhole: true }), isName);
    assert.deepEqual([500, 900].map((timeStamp) => run.isOver({ timeStamp })), [false, true]);
  });
}

test("a parent's name finds its classes, and a code its own", () => {
  const classes = [{ name: "lost", parents: ["Card trouble"], code: "11" }, { name: "care" }];
  const found = (typed) => find(classes, typed).map(({ name, isNew }) => (isNew ? "new" : name));
  assert.deepEqual(found("car"), ["care", "lost", "new"]);
  assert.deepEqual(found("card"), ["lost", "new"]);
  assert.deepEqual(found("card trouble"), ["lost"]);
  assert.deepEqual(found("11"), ["lost", "new"]);
});
