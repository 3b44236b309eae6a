// Prints the level for each line of FOLDER/dates, from the generator in FOLDER.
const { readFileSync } = require("node:fs");

const folder = process.argv[2];
const { dailyLevel } = require(`./${folder}/dailySandpile.js`);

for (const date of readFileSync(`${folder}/dates`, "utf8").split("\n")) {
  try {
    const { stage, seed, topplings, toppled, start, target, solution } = dailyLevel(date);
    console.log([stage, seed, topplings, toppled, start.join(" "), target.join(" "), solution.join(" ")].join("|"));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    console.log("refused");
  }
}
