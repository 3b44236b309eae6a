//! `winnable mcp`: solve, analyze, verify and tune for an assistant, on standard input and output.
//!
//! Each tool runs the code of its command, so its status, exit and headline are the command's. A
//! tool cannot name a program to run: an engine comes from this command's own flags, or a curve.

use std::path::PathBuf;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::flags::{self, GameFlags, LimitFlags, MachineFlags};
use super::generate::Job;
use super::{Context, Exit, analyze, exit_of, solve, tune, verify};
use crate::curve::Terms;
use crate::driver::verdict::Status;
use crate::driver::{AnyGame, MOST_MOVES};
use crate::game::{Limits, Source, suggest};
use crate::input::Problem;
use crate::input::levels::{self, Record};
use crate::steps::Workshop;
use crate::steps::analyze::Lab;
use crate::steps::audit::examine;
use crate::steps::verify::Depth;

#[derive(clap::Args)]
#[command(after_help = "--game or --engine gives the game for calls that name none.")]
pub(super) struct Args {
    #[command(flatten)]
    game: GameFlags,
}

/// Each tool: its name, what it does, and the arguments that it takes.
const TOOLS: [(&str, &str, &[&str]); 4] = [
    (
        "solve",
        "Find the shortest win of each level, or prove that there is none. `truncated` proves nothing.",
        &[
            "game",
            "curve",
            "level",
            "file",
            "prove",
            "after",
            "budget",
            "max_states",
            "max_time",
            "max_memory",
        ],
    ),
    (
        "analyze",
        "Solve each level and measure it: slack, winning lines, decision width, bots' pass rates.",
        &["game", "curve", "level", "file", "max_states", "max_time", "max_memory"],
    ),
    (
        "verify",
        "Check that a curve's catalogue is current and whole, and prove its levels again.",
        &["curve", "out", "quick"],
    ),
    (
        "tune",
        "Predict each stage's yield and time, and search for parameters that feed a starved stage.",
        &["curve", "stages", "only", "trials", "write"],
    ),
];

/// Each argument: its name, its JSON types, and its meaning.
const ARGUMENTS: [(&str, &[&str], &str); 16] = [
    ("game", &["string"], "A built-in game, such as sort, sudoku or quest."),
    (
        "curve",
        &["string"],
        "The path of a curve. To solve and analyze it gives the game, which may be an engine.",
    ),
    ("level", &["object", "array", "string"], "A level, a list of levels, or the text of a level file."),
    ("file", &["string"], "The path of a level file or a folder of them, in place of `level`."),
    ("prove", &["boolean"], "Explore every reachable state, to find softlocks and broken invariants."),
    ("after", &["array"], "Moves to play first."),
    ("budget", &["integer"], "The most moves from the start."),
    ("max_states", &["integer"], "The states that a search may expand."),
    ("max_time", &["number"], "The seconds that a search may take."),
    ("max_memory", &["string"], "The memory that a search may hold, such as 500MB."),
    ("out", &["string"], "The catalogue's folder, in place of the curve's own."),
    ("quick", &["boolean"], "Only replay solutions and hints."),
    ("stages", &["array"], "The stages to tune. Default: all."),
    ("only", &["array"], "The parameters that may change. Default: any."),
    ("trials", &["integer"], "The most sets of parameters to try for a stage; 0 only predicts."),
    ("write", &["boolean"], "Put the new parameters in the curve's file."),
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call {
    game: Option<String>,
    curve: Option<PathBuf>,
    level: Option<Value>,
    file: Option<PathBuf>,
    prove: bool,
    after: Vec<String>,
    budget: Option<u32>,
    max_states: Option<u64>,
    max_time: Option<f64>,
    max_memory: Option<String>,
    out: Option<PathBuf>,
    quick: bool,
    stages: Vec<String>,
    only: Vec<String>,
    trials: Option<usize>,
    write: bool,
}

#[derive(Clone)]
struct Server {
    context: Context,
    game: GameFlags,
}

pub(super) fn run(context: &Context, args: Args) -> Exit {
    let server = Server { context: context.clone(), game: args.game };
    let failed = |error: &dyn std::fmt::Display| Problem::failure(format!("the MCP session failed: {error}"));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| failed(&error))?;
    runtime.block_on(async {
        let session = server.serve(rmcp::transport::stdio()).await.map_err(|error| failed(&error))?;
        session.waiting().await.map_err(|error| failed(&error))
    })?;
    // A search may still be running for a client that has gone.
    super::quit(0)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("winnable", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let property = |&(name, types, meaning): &(&str, &[&str], &str)| {
            let schema = match types {
                ["array"] => json!({"type": "array", "items": {"type": "string"}, "description": meaning}),
                [only] => json!({"type": only, "description": meaning}),
                _ => json!({"type": types, "items": {"type": "object"}, "description": meaning}),
            };
            (name.to_owned(), schema)
        };
        let tool = |(name, does, takes): (&'static str, &'static str, &[&str])| {
            let properties: Map<_, _> =
                ARGUMENTS.iter().filter(|argument| takes.contains(&argument.0)).map(property).collect();
            let required = if takes.contains(&"level") { json!([]) } else { json!(["curve"]) };
            let schema =
                [("type", json!("object")), ("properties", properties.into()), ("required", required)];
            Tool::new(
                name,
                does,
                schema.map(|(key, value)| (key.to_owned(), value)).into_iter().collect::<Map<_, _>>(),
            )
        };
        Ok(ListToolsResult::with_all_items(TOOLS.map(tool).to_vec()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some((name, _, takes)) = TOOLS.into_iter().find(|tool| tool.0 == request.name) else {
            return Err(ErrorData::invalid_params(format!("unknown tool `{}`", request.name), None));
        };
        let (server, arguments) = (self.clone(), request.arguments.unwrap_or_default());
        let work = move || rayon::scope(|_| server.call(name, &Call::read(arguments, takes)?));
        let result = match tokio::task::spawn_blocking(work).await {
            Ok(Ok(answer)) => CallToolResult::structured(answer),
            Ok(Err(problem)) => CallToolResult::structured_error(
                json!({"status": "error", "exit": exit_of(&problem), "headline": problem.to_string()}),
            ),
            Err(error) => return Err(ErrorData::internal_error(error.to_string(), None)),
        };
        Ok(result.into())
    }
}

impl Server {
    fn call(&self, tool: &str, call: &Call) -> Result<Value, Problem> {
        let curve = || call.curve.as_ref().ok_or_else(|| Problem::input(format!("`{tool}` needs a `curve`")));
        if tool == "verify" {
            let (job, depth) =
                (Job::read(&self.context, curve()?)?, if call.quick { Depth::Replay } else { Depth::Prove });
            return Ok(json!(verify::check(
                &job,
                call.out.as_ref().unwrap_or(&job.curve.output.dir),
                depth
            )?));
        } else if tool == "tune" {
            let (stages, only) = (call.stages.clone(), call.only.clone());
            let ask =
                tune::Ask { write: call.write, stages, only, trials: call.trials, ..tune::Ask::default() };
            return Ok(json!(ask.answer(self.context.curve(curve()?)?, &Workshop::default())?));
        }
        let (game, limits) = (self.game(call)?, call.limits()?);
        let budget = call.budget.map(|budget| budget.min(MOST_MOVES));
        let ask =
            solve::Ask { prove: call.prove, after: call.after.clone(), budget, ..solve::Ask::default() };
        let answer = |record: &Record| {
            if tool == "solve" {
                return ask
                    .answer(game.as_ref(), record, limits)
                    .map(|answered| (answered.verdict.status, answered.json()));
            }
            let verdict =
                examine(&Lab::new(game.as_ref(), Terms::default(), limits), record, None, &[]).verdict;
            Ok((verdict.status, analyze::json(&verdict)))
        };
        Ok(worst_of(call.records(game.as_ref())?.iter().map(answer).collect::<Result<_, _>>()?))
    }

    fn game(&self, call: &Call) -> Result<Arc<dyn AnyGame>, Problem> {
        match (&call.game, &call.curve) {
            (Some(name), _) => self.context.games.find(name).map_err(Problem::input),
            (_, Some(curve)) => Ok(self.context.curve(curve)?.game),
            _ if self.game.game.is_none()
                && self.game.engine.is_none()
                && self.context.games.all().len() != 1 =>
            {
                Err(Problem::input("say which game it is, with `game` or `curve`"))
            }
            _ => self.game.open(&self.context),
        }
    }
}

/// One level's result as it is; for several, the worst one's status with all of them under `results`.
fn worst_of(mut results: Vec<(Status, Value)>) -> Value {
    if results.len() == 1 {
        return results.remove(0).1;
    }
    let worst = results.iter().rev().max_by_key(|(status, _)| status).map_or(&Value::Null, |(_, json)| json);
    let all: Vec<_> = results.iter().map(|(_, json)| json).collect();
    json!({"status": worst["status"], "exit": worst["exit"], "headline": worst["headline"], "results": all})
}

impl Call {
    fn read(mut arguments: Map<String, Value>, takes: &[&str]) -> Result<Self, Problem> {
        arguments.retain(|_, value| !value.is_null());
        if let Some(name) = arguments.keys().find(|name| !takes.contains(&name.as_str())) {
            return Err(Problem::input(format!("unknown argument `{name}`; {}", suggest(name, takes))));
        }
        let call: Self = serde_path_to_error::deserialize(Value::from(arguments)).map_err(Problem::input)?;
        // Standard input carries the protocol.
        let is_stream =
            |path: &&PathBuf| path.as_os_str() == "-" || path.exists() && !path.is_file() && !path.is_dir();
        if let Some(path) = call.file.iter().chain(&call.curve).find(is_stream) {
            return Err(Problem::input(format!("{} is not a file", path.display())));
        }
        Ok(call)
    }

    fn records(&self, game: &dyn AnyGame) -> Result<Vec<Record>, Problem> {
        match (&self.level, &self.file) {
            (Some(level), None) => {
                let text = level.as_str().map_or_else(|| level.to_string(), str::to_owned);
                levels::parse(game, "level", &Source::new(text.into_bytes()), false)
            }
            (None, Some(file)) => levels::read_all(game, std::slice::from_ref(file), false),
            _ => Err(Problem::input("give either `level` or `file`")),
        }
    }

    fn limits(&self) -> Result<Limits, Problem> {
        let max_time = self
            .max_time
            .map(|seconds| flags::seconds(&seconds.to_string()))
            .transpose()
            .map_err(Problem::input)?;
        let max_memory = self.max_memory.as_deref().map(flags::size).transpose().map_err(Problem::input)?;
        Ok(LimitFlags {
            max_states: self
                .max_states
                .map(|states| flags::amount(&states.to_string()))
                .transpose()
                .map_err(Problem::input)?,
            machine: MachineFlags { max_time, max_memory },
        }
        .limits())
    }
}
