//! The studio: it generates a curve again whenever it is saved, and serves the report's page, in
//! which levels can also be played, edited and changed.

mod changes;
mod design;
mod drafts;
mod http;
mod level_text;
mod play;
mod routes;
mod state;
mod watch;

pub(crate) use http::Listener;
pub(crate) use state::StudioOptions;

use state::{Studio, spawn_with_big_stack};

use crate::engine::cutting_requests_short;

/// Watches the curve and answers requests, until the program is ended.
pub(crate) fn serve(options: StudioOptions, listener: &Listener) -> ! {
    let studio = &Studio::new(options);
    std::thread::scope(|scope| {
        scope.spawn(|| listener.answer_all(studio, scope));
        loop {
            let files = studio.options.files();
            let run = spawn_with_big_stack(scope, || studio.regenerate());
            files.wait_for_a_change(|| studio.has_lost_output());
            studio.interrupt();
            cutting_requests_short(|| _ = run.join());
            studio.resume();
        }
    })
}
