// With a level, a plain breadth-first search over the starter game, which prints its states and its
// seconds. Without one, the engine.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Text.Json;

var game = new Ice();
if (args.Length == 0)
{
    Winnable.Adapter.Serve(game);
    return;
}
var level = new Level { Rows = JsonSerializer.Deserialize<Dictionary<string, string[]>>(args[0])!["rows"] };
var clock = Stopwatch.StartNew();
var queue = new Queue<State>(new[] { game.Start(level) });
var seen = new HashSet<string> { game.Key(queue.Peek()) };
while (queue.TryDequeue(out var state))
{
    if (game.Won(state)) continue;
    foreach (string move in game.Moves(state))
    {
        var after = game.Play(state, move);
        if (seen.Add(game.Key(after))) queue.Enqueue(after);
    }
}
Console.WriteLine(FormattableString.Invariant($"{seen.Count} {clock.Elapsed.TotalSeconds}"));
