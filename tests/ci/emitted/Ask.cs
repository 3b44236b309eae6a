// Answers the questions of answers.rs from emitted C#. With no arguments it runs Released.cs.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Serialization;

static class Ask
{
    static void Main(string[] args)
    {
        if (args.Length == 0)
        {
            Released.Run();
            return;
        }

        // Levels must read the same on a phone that writes 0,5 and has its own minus sign.
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        culture.NumberFormat.NumberGroupSeparator = ".";
        culture.NumberFormat.NegativeSign = "~";
        CultureInfo.CurrentCulture = culture;

        Type pack = Type.GetType("my.game." + args[0], throwOnError: true);
        var options = new JsonSerializerOptions { Converters = { new JsonStringEnumConverter(JsonNamingPolicy.CamelCase) } };
        using var output = new StreamWriter(Console.OpenStandardOutput());
        foreach (string[] question in File.ReadLines(args[1]).Select(line => line.Split('\t')))
        {
            object answer = Answer(pack, question[0], int.Parse(question[1]), question[2], question[3]);
            output.WriteLine(JsonSerializer.Serialize(answer, options));
        }
    }

    static object Answer(Type pack, string kind, int number, string left, string text)
    {
        object Call(string name, params object[] arguments) =>
            pack.GetMethod(name, arguments.Select(argument => argument.GetType()).ToArray())
                .Invoke(null, BindingFlags.DoNotWrapExceptions, null, arguments, null);

        switch (kind)
        {
            case "count": return pack.GetField("Count").GetValue(null);
            case "stages": return pack.GetField("Stages").GetValue(null);
            case "all": return Call("All");
            case "puzzle":
                object level = Call("Get", number);
                return JsonDocument.Parse((string)level.GetType().GetMethod("PuzzleJson").Invoke(level, null));
            case "date": return Call("OnDate", text);
            case "hint": return left == "" ? Call("GetHint", number, text) : Call("GetHint", number, text, int.Parse(left));
            default:
                try { return Call("Get", number); }
                catch (ArgumentOutOfRangeException) { return null; }
        }
    }
}
