//! The studio's server. It listens on loopback only, and answers only its own page.

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc;
use std::thread::Scope;

use http_body_util::{BodyExt, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response};
use hyper_util::rt::TokioIo;
use serde_json::json;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;

use super::routes::reply;
use super::state::{Studio, spawn_with_big_stack};
use crate::input::Problem;
use crate::report::page;

/// The largest request, in bytes.
const MOST_BYTES: usize = 16 << 20;

pub(crate) struct Listener {
    runtime: Runtime,
    socket: tokio::net::TcpListener,
    port: u16,
}

/// A request that has been read whole, and where its response goes.
type Job = (Request<Bytes>, oneshot::Sender<Response<String>>);

impl Listener {
    /// Port 0 is any that is free.
    pub(crate) fn bind(port: u16) -> Result<Self, Problem> {
        let bind = || {
            let (runtime, socket) = (
                Builder::new_current_thread().enable_all().build()?,
                TcpListener::bind((Ipv4Addr::LOCALHOST, port))?,
            );
            socket.set_nonblocking(true)?;
            let port = socket.local_addr()?.port();
            let socket = runtime.block_on(async { tokio::net::TcpListener::from_std(socket) })?;
            Ok(Self { runtime, socket, port })
        };
        bind().map_err(|error: std::io::Error| {
            Problem::failure(format!("cannot listen on port {port}: {error}; choose another with --port"))
        })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// One thread reads and writes all connections. Each request is answered on a thread of its own, so that a
    /// long search holds up nothing else.
    pub(super) fn answer_all<'scope>(&'scope self, studio: &'scope Studio, scope: &'scope Scope<'scope, '_>) {
        let (sender, jobs) = mpsc::channel::<Job>();
        scope.spawn(move || self.runtime.block_on(self.accept_all(sender)));
        for (request, response) in jobs {
            // A page that has gone away is no error.
            spawn_with_big_stack(scope, move || _ = response.send(answer(studio, &request)));
        }
    }

    async fn accept_all(&self, jobs: mpsc::Sender<Job>) {
        loop {
            let Ok((stream, _)) = self.socket.accept().await else {
                // The process is out of file handles, until some connection closes.
                tokio::time::sleep(std::time::Duration::from_millis(100)).await;
                continue;
            };
            let jobs = jobs.clone();
            let service = service_fn(move |request| hand_over(request, jobs.clone()));
            tokio::spawn(
                http1::Builder::new().half_close(true).serve_connection(TokioIo::new(stream), service),
            );
        }
    }
}

async fn hand_over(
    request: Request<Incoming>,
    jobs: mpsc::Sender<Job>,
) -> Result<Response<String>, Infallible> {
    let ((head, body), (sender, response)) = (request.into_parts(), oneshot::channel());
    let Ok(body) = Limited::new(body, MOST_BYTES).collect().await else {
        return Ok(plain(400, "That request is cut short, or over 16 MB."));
    };
    let _ = jobs.send((Request::from_parts(head, body.to_bytes()), sender));
    Ok(response.await.unwrap_or_else(|_| plain(500, "The studio failed on this request.")))
}

fn answer(studio: &Studio, request: &Request<Bytes>) -> Response<String> {
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("not text"));
    let is_own = is_own(header("Host"), header("Origin"), header("Sec-Fetch-Site"));
    // Another site's form cannot send JSON, even from a browser that names no origin.
    let is_json = header("Content-Type").is_some_and(|kind| kind.starts_with("application/json"));
    match (request.method(), request.uri().path()) {
        _ if !is_own => plain(403, "The studio answers only its own page, at 127.0.0.1 or localhost."),
        (&Method::GET | &Method::HEAD, "/") => respond(200, "text/html; charset=utf-8", page::studio()),
        (&Method::POST, "/api") if !is_json => plain(415, "Send application/json."),
        (&Method::POST, "/api") => match serde_json::from_slice(request.body()) {
            Ok(ask) => {
                let reply =
                    reply(studio, ask).unwrap_or_else(|problem| json!({"error": problem.to_string()}));
                respond(200, "application/json", reply.to_string())
            }
            Err(error) => plain(400, &format!("That is no request of the studio's: {error}")),
        },
        _ => plain(404, "There is nothing here."),
    }
}

fn plain(status: u16, text: &str) -> Response<String> {
    respond(status, "text/plain; charset=utf-8", format!("{text}\n"))
}

fn respond(status: u16, kind: &str, body: String) -> Response<String> {
    Response::builder()
        .status(status)
        .header("Content-Type", kind)
        .header("Cache-Control", "no-store")
        .header("X-Content-Type-Options", "nosniff")
        .header("Content-Security-Policy", "frame-ancestors 'none'")
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .body(body)
        .expect("the headers are ASCII")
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
