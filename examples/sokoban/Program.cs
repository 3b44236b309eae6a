// With no argument this is the engine. Given a catalogue.json, it replays every level in it.

using System;
using System.IO;
using Winnable;

if (args.Length == 0) Adapter.Serve(new Sokoban());
else Console.WriteLine($"{Adapter.ReplayCatalogue(new Sokoban(), File.ReadAllText(args[0]))} levels still win.");
