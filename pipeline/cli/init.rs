//! `winnable init`: a starter curve that generates as it stands.

use std::path::PathBuf;

use super::flags::GameFlags;
use super::print::tidy;
use super::scaffold::{self, Language};
use super::{Context, Exit};
use crate::catalogue::write;
use crate::driver::AnyGame;
use crate::input::Problem;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder to write curve.toml in
    dir: PathBuf,
    /// A built-in game; `winnable games` lists them
    #[arg(long, value_name = "NAME")]
    game: Option<String>,
    /// Write a small game in this language too, to replace with your own
    #[arg(long, conflicts_with = "game", ignore_case = true)]
    language: Option<Language>,
}

pub(super) fn run(context: &Context, args: &Args) -> Exit {
    if let Some(language) = args.language {
        return scaffold::run(&args.dir, language);
    }
    if args.game.is_none() && context.games.all().len() != 1 {
        return Err(Problem::input(
            "say which game, with --game NAME (`winnable games` lists them), or --language for your own",
        ));
    }
    let game = GameFlags { game: args.game.clone(), ..GameFlags::default() }.open(context)?;
    let path = args.dir.join("curve.toml");
    if path.exists() {
        return Err(Problem::input(format!("{} exists already, and is left as it is", tidy(&path))));
    }
    write::write(&path, game.about().starter.clone().unwrap_or_else(|| plain_curve(game.as_ref())))?;
    say!("Wrote {0}. Next: winnable generate {0}", tidy(&path));
    Ok(0)
}

/// For a game that brings no starter of its own.
fn plain_curve(game: &dyn AnyGame) -> String {
    let name = toml::Value::from(game.about().name.as_str());
    format!(
        "game = {name}\nseed = 1 # change it to draw every level afresh\n\n\
         [output]\ntemplates = [\"typescript\"] # or csharp, kotlin, gdscript, lua, rust, python\n\n\
         [[stage]]\nname = \"first\"\nkeep = 12\n\
         params = {{}} # `winnable games` lists the parameters and the metrics\n\
         require = {{}} # such as {{ moves = {{ min = 8, max = 14 }} }}\n"
    )
}
