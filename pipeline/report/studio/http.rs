//! The studio's server. It listens on loopback only, and answers only its own page.

use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::thread::Scope;

use serde::Deserialize;
use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response, Server};

use super::play::Position;
use super::state::{Studio, spawn_with_big_stack};
use crate::input::Problem;
use crate::report::page;

/// The largest request, in bytes.
const MOST_BYTES: u64 = 16 << 20;

pub(crate) struct Listener {
    server: Server,
    port: u16,
}

/// What the page asks. A `version` is that of the run which it shows.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Ask {
    Status,
    Part { version: u64, name: String },
    Drafts { version: u64 },
    Look { version: u64, position: Position },
    Solve { version: u64, position: Position },
    Prove { version: u64, position: Position },
    Veto { version: u64, number: u32 },
    Lock { version: u64, number: u32 },
}

impl Listener {
    /// Port 0 is any that is free.
    pub(crate) fn bind(port: u16) -> Result<Self, Problem> {
        let bind = || {
            let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            Ok(Self { port: socket.local_addr()?.port(), server: Server::from_listener(socket, None)? })
        };
        bind().map_err(|error: Box<dyn std::error::Error + Send + Sync>| {
            Problem::failure(format!("cannot listen on port {port}: {error}; choose another with --port"))
        })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// A thread for each request, so that a long search holds up nothing else.
    pub(super) fn answer_all<'scope>(&self, studio: &'scope Studio, scope: &'scope Scope<'scope, '_>) {
        for request in self.server.incoming_requests() {
            spawn_with_big_stack(scope, move || answer(studio, request));
        }
    }
}

fn answer(studio: &Studio, mut request: Request) {
    let header = |name| request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str());
    let is_own = is_own(header("Host"), header("Origin"), header("Sec-Fetch-Site"));
    // Another site's form cannot send JSON, even from a browser that names no origin.
    let is_json = header("Content-Type").is_some_and(|kind| kind.starts_with("application/json"));
    let plain = |status, text: &str| (status, "text/plain; charset=utf-8", format!("{text}\n"));
    let (status, kind, body) = match (request.method(), request.url().split('?').next()) {
        _ if !is_own => plain(403, "The studio answers only its own page, at 127.0.0.1 or localhost."),
        (Method::Get | Method::Head, Some("/")) => (200, "text/html; charset=utf-8", page::studio()),
        (Method::Post, Some("/api")) if !is_json => plain(415, "Send application/json."),
        (Method::Post, Some("/api")) => {
            let mut body = Vec::new();
            let _ = request.as_reader().take(MOST_BYTES).read_to_end(&mut body);
            match serde_json::from_slice(&body) {
                Ok(ask) => {
                    let reply =
                        reply(studio, ask).unwrap_or_else(|problem| json!({"error": problem.to_string()}));
                    (200, "application/json", reply.to_string())
                }
                Err(error) => plain(400, &format!("That is no request of the studio's: {error}")),
            }
        }
        _ => plain(404, "There is nothing here."),
    };
    let headers = [
        ("Content-Type", kind),
        ("Cache-Control", "no-store"),
        ("X-Content-Type-Options", "nosniff"),
        ("Content-Security-Policy", "frame-ancestors 'none'"),
        ("Cross-Origin-Resource-Policy", "same-origin"),
    ];
    let mut response = Response::from_data(body).with_status_code(status);
    for (name, value) in headers {
        response.add_header(Header::from_bytes(name, value).expect("the header is ASCII"));
    }
    // A page that has gone away is no error.
    let _ = request.respond(response);
}

/// Whether a request is from the studio's own page, or from no page at all. Checking the host keeps
/// out a site whose name has been pointed at 127.0.0.1. Any port will do, so that a tunnel works.
fn is_own(host: Option<&str>, origin: Option<&str>, site: Option<&str>) -> bool {
    let Some(host) = host else { return false };
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |it| it.0);
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        && origin.is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        && site.is_none_or(|site| matches!(site, "same-origin" | "none"))
}

fn reply(studio: &Studio, ask: Ask) -> Result<Value, Problem> {
    let game = |version| studio.curve(version).map(|curve| curve.game.clone());
    match ask {
        Ask::Status => Ok(studio.status()),
        Ask::Part { version, name } => studio.shown(version)?.report().part(&name),
        Ask::Drafts { version } => Ok(studio.drafts(version)),
        Ask::Look { version, position } => position.look(game(version)?.as_ref()),
        Ask::Solve { version, position } => position.ask(game(version)?.as_ref(), studio.options.limits),
        Ask::Prove { version, position } => position.prove(game(version)?.as_ref(), studio.options.limits),
        Ask::Veto { version, number } => studio.veto(version, number),
        Ask::Lock { version, number } => studio.lock(version, number),
    }
}

#[cfg(test)]
mod tests {
    use super::is_own;

    #[test]
    fn only_its_own_page_is_answered() {
        let here = Some("127.0.0.1:80");
        assert!(is_own(here, None, None));
        assert!(is_own(Some("localhost:9"), Some("http://localhost:9"), Some("same-origin")));
        for host in [
            None,
            Some(""),
            Some("other.test:80"),
            Some("localhost.other.test"),
            Some("localhost:80@other.test"),
        ] {
            assert!(!is_own(host, None, None), "{host:?}");
        }
        for origin in ["null", "http://127.0.0.1:81", "https://127.0.0.1:80", "http://other.test"] {
            assert!(!is_own(here, Some(origin), None), "{origin}");
        }
        assert!(!is_own(here, None, Some("cross-site")) && !is_own(here, None, Some("same-site")));
    }
}
