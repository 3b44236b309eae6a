// Games whose levels hold awkward types. The argument names one.
using System;
using System.Collections.Generic;
using System.Linq;
using Winnable;

static void Serve<T>(T odd, Func<T, bool>? isWhole = null) => Adapter.Serve(new Walk<T>(odd, isWhole ?? (_ => true)));

switch (args[0])
{
    case "carried": Serve(Rich.Filled(), rich => rich.IsWhole()); break;
    case "private": Serve(new Secret().With(3)); break;
    case "subclass": Serve<Pos>(new Door(1, 2)); break;
    case "comparer": Serve(new HashSet<string>(StringComparer.OrdinalIgnoreCase) { "a" }); break;
    case "infinite": Serve(new[] { double.PositiveInfinity }); break;
    case "grid": Serve(new int[1, 1]); break;
    case "boxed": Serve<object>(new Pos(1, 2)); break;
    case "loop":
        var loop = new List<object>();
        loop.Add(loop);
        Serve(loop);
        break;
}

enum Color { Red, DarkBlue }
[Flags] enum Sides { Left = 1, TopRight = 2 }
record Pos(int X, int Y);
record Door(int X, int Y) : Pos(X, Y);

class Secret
{
    int hidden;
    public Secret With(int value) => new() { hidden = hidden + value };
}

class Rich
{
    public List<int> Walls { get; } = new();
    public Stack<int> Tube = new();
    public Queue<char> Deck = new();
    public Dictionary<Color, int> Goals = new();
    public Dictionary<(int, int), int> Cells = new();
    public IReadOnlyDictionary<Pos, string> Names = new Dictionary<Pos, string>();
    public ISet<Pos> Places = new HashSet<Pos>();
    public Sides Open;
    public string? Cleared = "by default";
    [NonSerialized] public int Cache;

    public static Rich Filled() => new()
    {
        Walls = { 1, 3 }, Tube = new(new[] { 1, 2, 3 }), Deck = new("ab"), Goals = { [Color.DarkBlue] = 1 }, Cells = { [(1, -2)] = 4 },
        Names = new Dictionary<Pos, string> { [new(1, 2)] = "é\"" }, Places = { new(3, 4) }, Open = Sides.Left | Sides.TopRight, Cleared = null, Cache = 5,
    };

    public bool IsWhole() => Walls.SequenceEqual(new[] { 1, 3 }) && Tube.Peek() == 3 && Deck.Peek() == 'a' && Goals[Color.DarkBlue] == 1
        && Cells[(1, -2)] == 4 && Names[new(1, 2)] == "é\"" && Places.Contains(new(3, 4)) && (int)Open == 3 && Cleared == null && Cache == 0;
}

class Level<T>
{
    public int Steps;
    public T Odd = default!;
}

class Walk<T> : Game<Level<T>, int>
{
    readonly T odd;
    readonly Func<T, bool> isWhole;

    public Walk(T odd, Func<T, bool> isWhole) => (this.odd, this.isWhole) = (odd, isWhole);

    public override Level<T> Generate(object parameters, Rng rng) => new() { Steps = 1 + rng.Below(9), Odd = odd };
    public override int Start(Level<T> level) => isWhole(level.Odd) ? level.Steps : throw new InvalidOperationException("the level changed");
    public override IEnumerable<string> Moves(int state) => new[] { "step" };
    public override int Play(int state, string move) => state - 1;
    public override bool Won(int state) => state == 0;
    public override string Key(int state) => state.ToString();
}
