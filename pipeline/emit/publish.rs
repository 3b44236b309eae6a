//! Putting a catalogue and its code into their folder.

use std::path::{Component, Path};

use super::Templates;
use crate::catalogue::{self, Catalogue, Digests, write};
use crate::curve::Curve;
use crate::game::Source;
use crate::input::{self, Problem};

impl Templates {
    /// A digest of what the output depends on besides the curve: level files and users' templates.
    pub(crate) fn digest(&self, curve: &Curve) -> String {
        input::digest(serde_json::json!([curve.files, self.sources()]).to_string())
    }

    /// Fills in the catalogue's digests, and writes it and its code. Returns the files' names.
    ///
    /// The catalogue takes its place last, so after a kill its digests expose any file of the new run.
    pub(crate) fn publish(
        &self,
        curve: &Curve,
        catalogue: &mut Catalogue,
        dir: &Path,
    ) -> Result<Vec<String>, Problem> {
        let mut files = self.render(curve, catalogue)?;
        let digest = |(name, text): &(String, String)| {
            (name.clone(), input::digest_text(&Source::new(text.clone().into_bytes())))
        };
        catalogue.digests = Digests {
            curve: curve.digest.clone(),
            sources: self.digest(curve),
            levels: catalogue.digest(),
            files: files.iter().map(digest).collect(),
        };
        files.push((catalogue::FILE.to_owned(), catalogue.text()));
        let earlier = Catalogue::emitted_files(dir)?;
        write::write_all(dir, &files)?;

        // A file that is emitted no more would go stale unnoticed. One that was edited is its owner's.
        for (name, digest) in earlier {
            let path = dir.join(&name);
            let is_ours = Path::new(&name).components().all(|part| matches!(part, Component::Normal(_)))
                && !files.iter().any(|(other, _)| other.eq_ignore_ascii_case(&name))
                && input::read(&path, 4096).is_ok_and(|source| input::digest_text(&source) == digest);
            if is_ours {
                let _ = std::fs::remove_file(path);
            }
        }
        Ok(files.into_iter().map(|(name, _)| name).collect())
    }
}
