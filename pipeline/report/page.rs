//! The page: its markup, styles and scripts in one file, with no build step.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;
use sha2::{Digest, Sha256};

/// Text near the start of every report.
pub(super) const SIGNATURE: &str = "<title>winnable</title>\n<style>";

const MARKUP: &str = include_str!("web/page.html");

const STYLES: [&str; 3] =
    [include_str!("web/page.css"), include_str!("web/views.css"), include_str!("web/viewer.css")];

/// The modules that both pages have, each after those that it imports.
const VIEWS: &[&str] = &[
    include_str!("web/dom.js"),
    include_str!("web/words.js"),
    include_str!("web/geometry.js"),
    include_str!("web/picture.js"),
    include_str!("web/marks.js"),
    include_str!("web/rulers.js"),
    include_str!("web/gestures.js"),
    include_str!("web/board.js"),
    include_str!("web/data.js"),
    include_str!("web/chart.js"),
    include_str!("web/budget.js"),
    include_str!("web/histogram.js"),
    include_str!("web/climbs.js"),
    include_str!("web/players.js"),
    include_str!("web/stages.js"),
    include_str!("web/gallery.js"),
    include_str!("web/playback.js"),
    include_str!("web/facts.js"),
    include_str!("web/viewer.js"),
    include_str!("web/app.js"),
];

/// The modules that only the studio has, in the same order.
#[cfg(feature = "studio")]
const STUDIO: &[&str] = &[
    include_str!("web/studio/api.js"),
    include_str!("web/studio/moves.js"),
    include_str!("web/studio/drags.js"),
    include_str!("web/studio/input.js"),
    include_str!("web/studio/advice.js"),
    include_str!("web/studio/match.js"),
    include_str!("web/studio/editor.js"),
    include_str!("web/studio/changes.js"),
    include_str!("web/studio/problem.js"),
    include_str!("web/studio/main.js"),
];

/// The report's page, with these parts embedded in it.
pub(super) fn report(parts: &str) -> String {
    page(&[include_str!("web/report.js")], "'none'", parts)
}

#[cfg(feature = "studio")]
pub(super) fn studio() -> String {
    page(STUDIO, "'self'", "")
}

/// A part as an element that the browser leaves alone. In base 64, no user's text can end it.
pub(super) fn embed(name: &str, part: &Value) -> String {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(part.to_string().as_bytes(), 7);
    format!("<script type=\"text/plain\" id=\"{name}\">{}</script>\n", BASE64_STANDARD.encode(packed))
}

/// Joins the modules into one script by dropping their `import` lines. So each import must be on one
/// line, and no two modules may share a top-level name. The content security policy lets only that
/// script run.
fn page(own: &[&str], connects_to: &str, parts: &str) -> String {
    let lines = VIEWS.iter().chain(own).flat_map(|module| module.lines());
    let script: String =
        lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect();
    let policy = format!(
        "default-src 'none'; script-src 'sha256-{}'; style-src 'unsafe-inline'; img-src data:; \
         connect-src {connects_to}; base-uri 'none'; form-action 'none'",
        BASE64_STANDARD.encode(Sha256::digest(&script))
    );
    let slots = [
        ("{policy}", &policy[..]),
        ("{styles}", &STYLES.concat()),
        ("{parts}", parts),
        ("{script}", &script),
    ];
    let (mut page, mut rest) = (String::new(), MARKUP);
    for (slot, text) in slots {
        let (before, after) = rest.split_once(slot).expect("the markup has its slots, in this order");
        page.extend([before, text]);
        rest = after;
    }
    page + rest
}
