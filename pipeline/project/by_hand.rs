//! Writing a level that was edited in the studio: as a new hand-made level, or over the one that it came from.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{Effect, Project, Revision};
use crate::catalogue::write;
use crate::curve::{Curve, MeasureSettings, Stage};
use crate::game::{Rejection, Source};
use crate::input::{Problem, Record, digest, levels};
use crate::run::{RunContext, Wish, drafts};
use crate::steps::generate::identity;
use crate::text::{indent, inline};

/// What a stage for kept levels is called, after the name of the stage that they come from.
const STAGE_SUFFIX: &str = " by hand";

impl Project {
    /// Adds a level to the stage that follows `like` and holds such levels, which is made if need be. `json` is
    /// the level as its file is to have it. If the level would fail the curve, nothing is changed.
    /// Returns that file.
    pub(crate) fn keep_by_hand(
        &self,
        like: &Stage,
        json: &str,
        waived: &[Rejection],
        context: &RunContext,
    ) -> Result<String, Problem> {
        let curve = self.curve.as_ref();
        let (name, folder) = stage_for(curve, like);
        let free = |number: u32| {
            Some(format!("{folder}/{number:03}.json")).filter(|file| !curve.dir().join(file).exists())
        };
        let file = (1..).find_map(free).expect("some number is free");
        with_new_file(&curve.dir().join(&file), json, || {
            let new = curve.with_hand_made_stage(like, &name, &folder, waived)?;
            self.check_kept(&new, &name, &file, context)?;
            write::rewrite(&curve.path, &curve.document.text, &new.document.text)
        })?;
        Ok(file)
    }

    /// Fails unless the curve `new` would ship the level in `file`, in the stage `name`, and still generate.
    fn check_kept(&self, new: &Curve, name: &str, file: &str, context: &RunContext) -> Result<(), Problem> {
        let refuse = |why: String| Problem::failure(format!("nothing was kept: {why}"));
        let read =
            new.stages.iter().flat_map(|stage| stage.records.iter().map(move |record| (stage, record)));
        let level = match read.filter(|(_, record)| record.place.file == file).collect::<Vec<_>>()[..] {
            [(stage, record)] if stage.name == name => &record.level,
            _ => {
                return Err(refuse(format!(
                    "the stage `{}`, and no other, would have to read {file}",
                    inline(name)
                )));
            }
        };
        let own = identity(new.game.as_ref(), level).map_err(|fault| Problem::fault(&fault))?;
        let is_alike = |level: &Value| identity(new.game.as_ref(), level).is_ok_and(|other| other == own);
        if let Some(locked) =
            self.lock.levels.iter().chain(self.lock.all_earlier()).find(|entry| is_alike(&entry.level))
        {
            return Err(refuse(format!("it has shipped already, as level {}", locked.number)));
        }
        // Of two that are alike it is the later that fails, which may be the other.
        let alike = drafts(new, &self.lock, |record| is_alike(&record.level), context)?;
        let mut faults = alike
            .iter()
            .flat_map(|draft| &draft.faults)
            .map(|fault| indent(&format!("{}: {}", fault.name, fault.why)))
            .peekable();
        if faults.peek().is_none() {
            Ok(())
        } else {
            Err(faults.fold(refuse("the curve would fail".to_owned()), Problem::and))
        }
    }

    /// Puts a level in the place of a locked one, as `winnable replace --file` does. Returns its new file.
    pub(crate) fn replace_by_hand(
        &self,
        number: u32,
        record: &Record,
        json: &str,
        waived: &[Rejection],
        context: &RunContext,
    ) -> Result<String, Problem> {
        let (dir, mut record) = (self.curve.dir(), record.clone());
        let free = |copy: u32| {
            Some(format!("{}/level-{number}-{copy}.json", folder_for_kept(&self.curve)))
                .filter(|file| !dir.join(file).exists())
        };
        let file = (1..).find_map(free).expect("some number is free");
        (record.place.file, record.place.line) = (dir.join(&file).to_string_lossy().into_owned(), 1);
        let revision =
            Revision::ReplaceWith(record.into(), Wish { allow: waived.to_vec(), ..Wish::default() });
        with_new_file(&dir.join(&file), json, || {
            self.revise(number, &revision, Effect::Write, context).map(drop)
        })?;
        Ok(file)
    }
}

/// The folder that kept levels go under. It is not one that a stage of the user's own reads.
fn folder_for_kept(curve: &Curve) -> &'static str {
    let is_users = |stage: &Stage, record: &Record| {
        let inside = record.place.file.trim_start_matches("./").strip_prefix("hand-made/");
        inside.is_some_and(|file| !stage.name.contains(STAGE_SUFFIX) || !file.contains('/'))
    };
    let is_taken =
        curve.stages.iter().any(|stage| stage.records.iter().any(|record| is_users(stage, record)));
    if is_taken { "kept-by-hand" } else { "hand-made" }
}

/// The name and the folder of a stage for kept levels that measures them just as `like` does. A level
/// must not get another budget than it was shown with, so a stage with other settings will not do.
fn stage_for(curve: &Curve, like: &Stage) -> (String, String) {
    let model = like.name.rsplit_once(STAGE_SUFFIX).map_or(like.name.as_str(), |(model, _)| model);
    let (root, settings) = (folder_for_kept(curve), MeasureSettings { remove_idle: false, ..like.settings });
    let numbered = |number: u32| match number {
        1 => (format!("{model}{STAGE_SUFFIX}"), format!("{root}/{}", file_name(model))),
        _ => (format!("{model}{STAGE_SUFFIX} {number}"), format!("{root}/{}.{number}", file_name(model))),
    };
    let will_do =
        |(name, _): &(String, String)| curve.stage(name).is_none_or(|stage| stage.settings == settings);
    (1..).map(numbered).find(will_do).expect("some number is free")
}

/// Writes a file, and removes it again if `work` fails.
fn with_new_file(path: &Path, text: &str, work: impl FnOnce() -> Result<(), Problem>) -> Result<(), Problem> {
    let new_folders: Vec<_> = path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
    write::write_all(&[(path.to_owned(), format!("{text}\n"))])?;
    work().inspect_err(|_| {
        let _ = fs::remove_file(path);
        new_folders.into_iter().for_each(|folder| _ = fs::remove_dir(folder));
    })
}

/// A stage's name as that of a folder, on any system.
fn file_name(stage: &str) -> String {
    let words: Vec<_> =
        stage.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(40).collect();
    if name == stage && name == name.to_lowercase() {
        name
    } else {
        format!("{name}-{}", &digest(stage)[..6])
    }
}

/// A hand-made level's place in its file, where it can be replaced and nothing else be lost.
pub(crate) struct InFile {
    name: String,
    text: String,
    span: std::ops::Range<usize>,
}

impl InFile {
    /// `None` unless the file, or the level's line of it, is that level's JSON and no more.
    pub(crate) fn find(curve: &Curve, record: &Record) -> Option<Self> {
        let source = Source::new(fs::read(curve.dir().join(&record.place.file)).ok()?);
        let text = source.text()?;
        let is_the_level = |part: &&str| {
            let written: Value = serde_json::from_str(part).unwrap_or_default();
            written.as_object().is_some_and(|keys| keys.keys().all(|key| record.level.get(key).is_some()))
                && levels::parse(curve.game.as_ref(), "", &Source::new(part.as_bytes().to_vec()))
                    .is_ok_and(|pack| matches!(&pack.records[..], [only] if only.level == record.level))
        };
        let line = text.lines().nth(record.place.line.checked_sub(1)?)?;
        let part = [text.trim(), line.trim().trim_end_matches(',')].into_iter().find(is_the_level)?;
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Some(Self { name: record.place.file.clone(), text: text.to_owned(), span: start..start + part.len() })
    }

    /// The level as its file has it.
    pub(crate) fn written(&self) -> &str {
        &self.text[self.span.clone()]
    }

    /// `json` is the level laid out on several lines, which is used if the old one was.
    pub(crate) fn replace(&self, curve: &Curve, level: &Value, json: &str) -> Result<(), Problem> {
        let mut text = self.text.clone();
        let has_lines = self.written().contains('\n');
        text.replace_range(self.span.clone(), &if has_lines { json.to_owned() } else { level.to_string() });
        write::rewrite(&curve.dir().join(&self.name), &self.text, &text)
    }
}
