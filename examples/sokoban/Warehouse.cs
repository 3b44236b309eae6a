// The rules of Sokoban, which know nothing of winnable: the part that a game would ship.

using System;
using System.Collections.Generic;
using System.Linq;

/// <summary>What never changes in a level. Cells are numbered by rows, inside an added border of wall.</summary>
public sealed class Warehouse
{
    public const int Never = int.MaxValue;

    public readonly int Width, Height;
    public readonly bool[] Floor, Goal;
    /// <summary>From a cell to the next: up, down, left and right.</summary>
    public readonly int[] Steps;
    /// <summary>The pushes that take a lone crate from each cell to a goal.</summary>
    public readonly int[] PushesToGoal;
    public readonly Position Start;

    /// <summary>Reads the usual notation: # wall, @ keeper, $ crate, . goal, * crate on a goal, + keeper on one.</summary>
    public Warehouse(string[] rows)
    {
        (Width, Height) = (rows.Max(row => row.Length) + 2, rows.Length + 2);
        string border = new('#', Width);
        string cells = border + string.Concat(rows.Select(row => ("#" + row).PadRight(Width, '#'))) + border;
        int[] Where(string marks) => Enumerable.Range(0, cells.Length).Where(cell => marks.Contains(cells[cell])).ToArray();
        Floor = cells.Select(mark => mark != '#').ToArray();
        Goal = cells.Select(mark => mark is '.' or '*' or '+').ToArray();
        Steps = new[] { -Width, Width, -1, 1 };
        PushesToGoal = Goal.Select(goal => goal ? 0 : Never).ToArray();
        for (var queue = new Queue<int>(Where(".*+")); queue.TryDequeue(out int cell);)
        {
            foreach (int step in Steps.Where(step => Floor[cell + step] && Floor[cell + 2 * step] && PushesToGoal[cell + step] == Never))
            {
                PushesToGoal[cell + step] = PushesToGoal[cell] + 1;
                queue.Enqueue(cell + step);
            }
        }
        Start = new Position(this, Where("@+")[0], Where("$*"));
    }
}

/// <summary>Where the keeper and the crates are. It is never changed.</summary>
public sealed class Position
{
    public readonly Warehouse Warehouse;
    public readonly int Keeper;
    /// <summary>In rising order.</summary>
    public readonly int[] Crates;

    public Position(Warehouse warehouse, int keeper, int[] crates) => (Warehouse, Keeper, Crates) = (warehouse, keeper, crates);

    public bool IsSolved => Array.TrueForAll(Crates, crate => Warehouse.Goal[crate]);

    public bool IsFree(int cell) => Warehouse.Floor[cell] && Array.IndexOf(Crates, cell) < 0;

    /// <summary>The cells that the keeper can walk to.</summary>
    public bool[] Reach()
    {
        var reached = new bool[Warehouse.Floor.Length];
        Span<int> open = stackalloc int[reached.Length];
        reached[open[0] = Keeper] = true;
        for (int count = 1; count > 0;)
        {
            int cell = open[--count];
            foreach (int step in Warehouse.Steps)
                if (!reached[cell + step] && IsFree(cell + step)) reached[open[count++] = cell + step] = true;
        }
        return reached;
    }

    public IEnumerable<(int Crate, int Way)> Pushes()
    {
        bool[] reach = Reach();
        foreach (int crate in Crates)
            for (int way = 0; way < 4; way++)
                if (reach[crate - Warehouse.Steps[way]] && IsFree(crate + Warehouse.Steps[way])) yield return (crate, way);
    }

    /// <summary>The position with one crate moved, and the keeper at <paramref name="keeper"/>.</summary>
    public Position With(int from, int to, int keeper)
    {
        var crates = (int[])Crates.Clone();
        crates[Array.IndexOf(crates, from)] = to;
        Array.Sort(crates);
        return new Position(Warehouse, keeper, crates);
    }

    public string[] Rows()
    {
        char Mark(int cell) => !Warehouse.Floor[cell] ? '#' : (Warehouse.Goal[cell] ? ".*+" : " $@")[cell == Keeper ? 2 : IsFree(cell) ? 0 : 1];
        string Row(int y) => string.Concat(Enumerable.Range(y * Warehouse.Width + 1, Warehouse.Width - 2).Select(Mark));
        return Enumerable.Range(1, Warehouse.Height - 2).Select(Row).ToArray();
    }
}
