// brackets-manager makes and plays a bracket in memory, once to warm up and once timed: ENTRANTS
const { BracketsManager } = require("brackets-manager");
const { InMemoryDatabase } = require("brackets-memory-db");

async function play(entrants) {
  const seeding = Array.from({ length: entrants }, (_, number) => `c${number}`);
  const storage = new InMemoryDatabase();
  const manager = new BracketsManager(storage);
  const began = performance.now();
  await manager.create.stage({
    name: "Cup",
    tournamentId: 0,
    type: "double_elimination",
    seeding,
    settings: { grandFinal: "double" },
  });
  // Matches are numbered in an order that can be played, so it is spared finding the ready ones.
  // The first side always wins, so the last match, the reset, is not needed.
  for (const { id } of (await storage.select("match")).slice(0, -1)) {
    await manager.update.match({ id, opponent1: { score: 1, result: "win" }, opponent2: { score: 0 } });
  }
  const seconds = (performance.now() - began) / 1000;
  const won = (await storage.select("match")).filter((match) => match.opponent1?.result === "win");
  return [seconds, won.length];
}

const entrants = Number(process.argv[2]);
play(entrants)
  .then(() => play(entrants))
  .then((figures) => console.log(JSON.stringify(figures)));
