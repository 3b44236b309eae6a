//! `winnable init --language`: a small game, its adapter and its curve.

use std::path::Path;

use clap::ValueEnum;
use serde_json::json;

use super::Exit;
use super::print::tidy;
use crate::catalogue::write::write;
use crate::input::Problem;

/// A file of `adapters/`.
macro_rules! adapters {
    ($path:literal) => {
        include_str!(concat!("../../adapters/", $path))
    };
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(super) enum Language {
    #[value(alias = "ts")]
    Typescript,
    #[value(alias = "js")]
    Javascript,
    #[value(alias = "py")]
    Python,
    #[value(alias = "c#", alias = "cs")]
    Csharp,
    Rust,
}

pub(super) fn run(dir: &Path, language: Language) -> Exit {
    let files = language.files();
    if let Some(path) = files.iter().map(|(name, _)| dir.join(name)).find(|path| path.exists()) {
        return Err(Problem::input(format!("{} exists already, so nothing was written", tidy(&path))));
    }
    files.iter().try_for_each(|(name, text)| write(&dir.join(name), text))?;
    let names: Vec<_> = files.iter().map(|(name, _)| *name).collect();
    say!("Wrote {} in {}. The game is {}.", names.join(", "), tidy(dir), names[0]);
    match language {
        Language::Rust => say!("Next, in that folder: cargo run --release -- generate curve.toml"),
        _ => say!("Next: winnable generate {}", tidy(&dir.join("curve.toml"))),
    }
    if language == Language::Typescript {
        say!("With a Node older than 22.18, run `npm install` in that folder first.");
    }
    Ok(0)
}

impl Language {
    /// Each file's name and text, the game first.
    fn files(self) -> Vec<(&'static str, String)> {
        let python = if cfg!(windows) { "python" } else { "python3" };
        let (files, template, engine): (Vec<(_, &str)>, _, &[&str]) = match self {
            Self::Typescript => (
                vec![
                    ("game.ts", adapters!("typescript/starter/game.ts")),
                    ("engine.ts", adapters!("typescript/starter/engine.ts")),
                    ("winnable.ts", adapters!("typescript/winnable.ts")),
                    ("run.mjs", adapters!("typescript/run.mjs")),
                    ("game.test.ts", adapters!("typescript/starter/game.test.ts")),
                    ("package.json", TYPESCRIPT_PACKAGE),
                    ("tsconfig.json", TSCONFIG),
                ],
                "typescript",
                &["node", "run.mjs", "engine.ts"],
            ),
            Self::Javascript => (
                vec![
                    ("game.mjs", adapters!("javascript/starter/game.mjs")),
                    ("engine.mjs", adapters!("javascript/starter/engine.mjs")),
                    ("winnable.mjs", adapters!("javascript/winnable.mjs")),
                    ("game.test.mjs", adapters!("javascript/starter/game.test.mjs")),
                    ("package.json", JAVASCRIPT_PACKAGE),
                ],
                "",
                &["node", "engine.mjs"],
            ),
            Self::Python => (
                vec![
                    ("game.py", adapters!("python/starter/game.py")),
                    ("winnable.py", adapters!("python/winnable.py")),
                    ("test_game.py", adapters!("python/starter/test_game.py")),
                ],
                "python",
                &[python, "game.py"],
            ),
            Self::Csharp => (
                vec![
                    ("Game.cs", adapters!("csharp/starter/Game.cs")),
                    ("Program.cs", adapters!("csharp/starter/Program.cs")),
                    ("Winnable.cs", adapters!("csharp/Winnable.cs")),
                    ("Engine.csproj", adapters!("csharp/starter/Engine.csproj")),
                ],
                "csharp",
                &["dotnet", "run"],
            ),
            Self::Rust => (vec![("src/main.rs", adapters!("rust/starter/main.rs"))], "rust", &[]),
        };
        // In the repository a starter lies one folder below its adapter.
        let beside = |(name, text): (_, &str)| (name, text.replace("\"../winnable.", "\"./winnable."));
        let mut files: Vec<_> = files.into_iter().map(beside).collect();
        let game = if self == Self::Rust {
            files.push(("Cargo.toml", manifest()));
            "game = \"ice\"".to_owned()
        } else {
            let is_source = |name: &&str| !name.contains("test") && !name.ends_with(".json");
            let sources: Vec<_> = files.iter().map(|(name, _)| *name).filter(is_source).collect();
            format!(
                "engine = {}    # run from this folder, without a shell\n\
                 # Candidates are cached until one of these changes. Add every file or folder that your rules use.\n\
                 engine_sources = {}",
                list(engine),
                list(&sources)
            )
        };
        let templates = list(Some(template).filter(|name| !name.is_empty()).as_slice());
        files.push((
            "curve.toml",
            adapters!("starter.toml").replace("{game}", &game).replace("{templates}", &templates),
        ));
        files
    }
}

fn list(words: &[&str]) -> String {
    json!(words).to_string().replace(',', ", ")
}

/// A program that was built from a checkout depends on that checkout, which may be ahead of any release.
fn manifest() -> String {
    let (version, source) = (env!("CARGO_PKG_VERSION"), env!("CARGO_MANIFEST_DIR"));
    let is_there = Path::new(source).join("Cargo.toml").is_file();
    let path = if is_there { format!(", path = {}", json!(source)) } else { String::new() };
    format!(
        r#"[package]
name = "ice"
version = "0.1.0"
edition = "2024"

[dependencies]
serde = {{ version = "1", features = ["derive"] }}
winnable = {{ version = "{version}"{path} }}

# Searches crawl without optimisation, and more of it, or debug information, slows the first build.
[profile.dev]
opt-level = 1
debug = false

# This crate stands alone, even inside another's folder.
[workspace]
"#
    )
}

const TYPESCRIPT_PACKAGE: &str = r#"{
  "private": true,
  "type": "module",
  "scripts": { "test": "node run.mjs game.test.ts" },
  "devDependencies": { "@types/node": "^20", "typescript": "^6" }
}
"#;

const TSCONFIG: &str = r#"{
  "compilerOptions": {
    "strict": true,
    "noEmit": true,
    "target": "es2022",
    "module": "nodenext",
    "types": ["node"],
    "allowImportingTsExtensions": true,
    "erasableSyntaxOnly": true,
    "verbatimModuleSyntax": true
  }
}
"#;

const JAVASCRIPT_PACKAGE: &str = r#"{
  "private": true,
  "scripts": { "test": "node game.test.mjs" }
}
"#;
