//! `winnable conform`: tests the promises that every verdict about a game rests on.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::flags::LevelFlags;
use super::print::{self, indent};
use super::{Context, Exit};
use crate::driver::conform::{self, Effort, Tested};
use crate::driver::verdict::count;
use crate::driver::{AnyGame, Refusal, guard};
use crate::input::Problem;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A curve; or with --engine or --game, level files to test on in place of generated levels
    #[arg(value_name = "CURVE | FILE")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    levels: LevelFlags,
    /// With --engine or --game, parameters to generate from, such as '{"size": 5}'
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Value>(text))]
    params: Vec<Value>,
    /// Print what was tested as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    let is_named = args.levels.game.game.is_some() || args.levels.game.engine.is_some();
    if !is_named && let [path, more @ ..] = &args.paths[..] {
        if !more.is_empty() || !args.params.is_empty() {
            return Err(Problem::input("give one curve alone, or name the game with --engine or --game"));
        }
        let curve = context.curve(path)?;
        let (params, levels) = curve.samples();
        return test(args, curve.game.as_ref(), &params, &levels, "");
    }
    let (game, records) = args.levels.read(context, &args.paths)?;
    let levels: Vec<_> = records.into_iter().map(|record| record.level).collect();
    let by_default = levels.is_empty() && args.params.is_empty();
    let check = |written: &Value| {
        guard(|| game.params(written)).map_err(|refusal| match refusal {
            Refusal::Invalid(invalid) => Problem::input(format!("--params {written}: {invalid}")),
            Refusal::Fault(fault) => Problem::failure(format!("the game's code failed: {fault}")),
        })
    };
    let written = if by_default { &[json!({})] } else { &args.params[..] };
    let params = written.iter().map(check).collect::<Result<Vec<_>, _>>()?;
    let hint = if by_default { "\nFor other levels, give a curve, level files or --params." } else { "" };
    test(args, game.as_ref(), &params, &levels, hint)
}

fn test(args: &Args, game: &dyn AnyGame, params: &[Value], levels: &[Value], hint: &str) -> Exit {
    let (name, tested) = (&game.about().name, conform::run(game, params, levels, Effort::FULL));
    let (exit, headline) = match &tested {
        Err(fault) => (1, format!("{name} does not conform: {fault}{hint}")),
        Ok(Tested { levels: 0, seeds, .. }) => {
            (2, format!("Nothing was tested: none of {} gave a level.{hint}", count(*seeds, "seed")))
        }
        Ok(_) => (0, format!("{name} conforms, as far as these samples show.")),
    };
    if args.json {
        print::json(
            &json!({"conforms": exit == 0, "exit": exit, "headline": headline, "tested": tested.ok()}),
        );
        return Ok(exit);
    }
    say!("{headline}");
    if let (0, Ok(tested)) = (exit, tested) {
        let rows = [
            (tested.seeds, "seeds generated twice"),
            (tested.levels, "levels played twice"),
            (tested.states, "states compared between the two"),
            (tested.shared_keys, "states compared with another of their key"),
            (tested.bounds, "lower bounds held against a known win"),
            (tested.guesses, "guesses checked"),
            (tested.solutions, "solutions replayed, drawn and measured"),
        ];
        let rows = rows.map(|(number, what)| vec![number.to_string(), what.to_owned()]);
        say!("{}", indent(&super::table::columns(&rows, &[0])));
    }
    Ok(exit)
}
