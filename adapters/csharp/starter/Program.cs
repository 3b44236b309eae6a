// What winnable runs. `dotnet run -- generated/catalogue.json`, or wherever the curve's `dir` puts it,
// replays every level instead, and fails when a change to the rules has broken one: the same call belongs
// in your own test suite.

using System;
using System.IO;
using Winnable;

if (args.Length == 0) Adapter.Serve(new Ice());
else if (!File.Exists(args[0])) throw new FileNotFoundException($"There is no {args[0]}. `winnable generate` writes catalogue.json in the curve's `dir`.");
else Console.WriteLine($"{Adapter.ReplayCatalogue(new Ice(), File.ReadAllText(args[0]))} levels still win.");
