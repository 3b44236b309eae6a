//! `make bench`: runs winnable and its peers side by side, checks that their answers agree, and
//! prints a table in Markdown. `docs/performance.md` gives the method.

mod harness;
mod rig;
mod rows;
mod table;
mod timer;

use anyhow::{Context, Result, bail};

use rig::Rig;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        // The two ways in which this program starts itself.
        ["--time", output, command @ ..] => timer::report(output, command),
        ["--peer", job @ ..] => harness::run(job),
        ["--quick", names @ ..] => bench(names, true),
        names => bench(names, false),
    }
}

fn bench(names: &[&str], quick: bool) -> Result<()> {
    if let Some(unknown) = names.iter().find(|&name| rows::ALL.iter().all(|(known, _)| known != name)) {
        let known: Vec<_> = rows::ALL.iter().map(|&(name, _)| name).collect();
        bail!("there is no row `{unknown}`; choose from {}", known.join(", "));
    }
    let rig = Rig::new(quick)?;
    println!("{}", table::HEAD);
    for (name, row) in rows::ALL.iter().filter(|(name, _)| names.is_empty() || names.contains(name)) {
        for line in row(&rig).with_context(|| format!("the row `{name}` failed"))? {
            println!("{line}");
        }
    }
    println!("\n{}", rig.conditions());
    Ok(())
}
