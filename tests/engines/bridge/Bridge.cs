// The game of bridge.py.

using System.Collections.Generic;
using System.Linq;
using Winnable;

Adapter.Serve(new Bridge());

class Level { public string Ready = ""; }

class Bridge : Game<Level, string>
{
    static readonly (string Move, string Needs, string Adds)[] All =
        { ("take rope", "", "r"), ("pet cat", "", "c"), ("lower bridge", "r", "b"), ("cross", "b", "x") };

    static string Add(string state, string letter) => string.Concat((state + letter).Distinct().OrderBy(c => c));

    public override string Start(Level level) => "";
    public override IEnumerable<string> Moves(string state) =>
        All.Where(it => state.Contains(it.Needs) && !state.Contains(it.Adds)).Select(it => it.Move);
    public override string Play(string state, string move) => move == "take rope" && state.Contains('t') ? state
        : Add(move == "lower bridge" ? state.Replace("r", "") + "t" : state, All.First(it => it.Move == move).Adds);
    public override bool Won(string state) => state.Contains('x');
    public override string Key(string state) => state;

    public override Plot Story(Level level) => new()
    {
        Chapters = { "rope" },
        Objectives = { "cat" },
        Checkpoints = { new() { Name = "ready", After = "rope" } },
        Signals = { new() { Name = "flood" }, new() { Name = "ebb", Required = true, Fallback = "lower bridge" } },
        Scenarios = { new() { Name = "tide", Signals = { "flood", "ebb" } } },
        Assumptions = { "the knot holds" },
    };
    public override IEnumerable<string> Reached(string state) => new[] { "rope", "cat" }.Where(name => state.Contains(name[0]));
    public override string Checkpoint(Level level, string name) => level.Ready;
    public override string Signal(string state, string name) => name == "flood" ? state.Replace("b", "") : Add(state, "b");
}
