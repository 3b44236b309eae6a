//! The commands that the docs show. Each page's `sh` blocks run in order, as one script, in a copy
//! of the repository. A line that should fail ends in `# exits N`.

use std::path::Path;
use std::process::Command;

use crate::support::{Ran, TestDir, WINNABLE, repo};

fn tracked(pattern: &str) -> Vec<String> {
    let listed = TestDir::in_repo().tool("git", &["ls-files", pattern]).exits(0);
    listed.out.lines().map(str::to_owned).collect()
}

fn script(page: &str) -> String {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("\n```").next());
    let line = |line: &str| match line.rsplit_once("# exits ") {
        Some((command, exit)) => format!("status=0; {command} || status=$?; [ $status = {} ]\n", &exit[..1]),
        None => format!("{line}\n"),
    };
    blocks.flat_map(str::lines).map(line).collect()
}

#[test]
fn every_command_in_the_docs_runs() {
    let path =
        format!("{}:{}", Path::new(WINNABLE).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let (files, mut failures, mut scripts) = (tracked("*"), Vec::new(), 0);
    for page in tracked("*.md") {
        let script = script(&std::fs::read_to_string(repo(&page)).unwrap());
        if script.is_empty() {
            continue;
        }
        let dir = TestDir::new();
        files.iter().for_each(|file| dir.copy(&repo(file), file));
        let ran = Ran::of(
            Command::new("bash").args(["-euxc", &script]).env("PATH", &path).current_dir(dir.path("")),
        );
        failures.extend((ran.exit != 0).then(|| format!("{page}:\n{}\n{}", ran.out, ran.err)));
        scripts += 1;
    }
    assert!(failures.is_empty() && scripts > 10, "{}", failures.join("\n\n"));
}

#[test]
fn every_link_between_pages_leads_to_a_file() {
    for page in tracked("*.md") {
        let text = std::fs::read_to_string(repo(&page)).unwrap();
        let prose =
            text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect::<String>();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.is_empty() && !link.contains("://")) {
            assert!(repo(&page).with_file_name(link).exists(), "{page} links to {link}");
        }
    }
}
