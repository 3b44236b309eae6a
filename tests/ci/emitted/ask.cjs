// Answers the questions of answers.rs from emitted TypeScript, once it is compiled.
const { readFileSync } = require("node:fs");

const pack = require(`./out/${process.argv[2]}.js`);

function answer(kind, number, left, text) {
  if (kind === "hint") return pack.hint(Number(number), text, Number(left));
  if (kind === "date") return pack.onDate(text);
  if (kind === "puzzle") return pack.level(Number(number)).puzzle;
  if (kind === "all") return pack.all();
  if (kind !== "level") return pack[kind];
  try {
    return pack.level(Number(number));
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

function plain(_, value) {
  return typeof value === "bigint" ? String(value) : value;
}

const questions = readFileSync(process.argv[3], "utf8").split("\n").slice(0, -1);
console.log(questions.map((line) => JSON.stringify(answer(...line.split("\t")), plain)).join("\n"));
