//! The routes. Every one, and every unknown address, lies behind the guard.

use std::{convert::Infallible, sync::Arc};

use axum::{
    Router,
    body::{Body, Bytes, to_bytes},
    extract::{self, Path, State},
    http::{HeaderValue, StatusCode, Uri, header},
    middleware::{self, Next},
    response::{Html, IntoResponse, Response},
    routing::{get, post},
};
use ciphergauge_catalog::format_size;
use futures_util::stream::poll_fn;
use serde_json::json;

use crate::{
    guard::{Guard, secret},
    lookup,
    offer::Offer,
    page,
    queue::{MAX_WAITING, Queue, Ticket},
    submission::task_in,
};

/// Two of the largest files in Base64.
const MAX_BODY_BYTES: usize = 24 << 20;
const MAX_TYPED_BYTES: usize = 1 << 10;
/// A report may hold uploaded text. Should its escaping ever fail, it still cannot act as the page.
const REPORT_POLICY: &str = "sandbox allow-scripts allow-modals allow-downloads; frame-ancestors 'self'";

struct Server {
    guard: Guard,
    offer: Offer,
    catalog: Bytes,
    queue: Arc<Queue>,
}

type Shared = State<Arc<Server>>;
/// Sent as plain text.
type Refusal = (StatusCode, String);

pub fn router(guard: Guard, offer: Offer, queue: Arc<Queue>) -> Router {
    let server = Arc::new(Server { guard, catalog: offer.catalog().to_string().into(), offer, queue });
    Router::new()
        .route("/", get(front_page))
        .route("/assets/{name}", get(asset))
        .route("/catalog", get(catalog))
        .route("/search", post(search))
        .route("/sizes", post(sizes))
        .route("/frames/{id}", get(frame))
        .route("/jobs", get(list).post(submit))
        .route("/jobs/{id}", get(follow).delete(stop))
        .route("/jobs/{id}/{name}", get(file))
        .fallback(async || not_found("there is no such address"))
        .layer(middleware::from_fn_with_state(server.clone(), guarded))
        .with_state(server)
}

async fn guarded(State(server): Shared, request: extract::Request, next: Next) -> Response {
    let mut response = match server.guard.admit(request.uri(), request.headers()) {
        Ok(()) => next.run(request).await,
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    };
    let always = [
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    response.headers_mut().extend(always.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn front_page(State(server): Shared) -> Result<impl IntoResponse, Refusal> {
    let nonce = secret().map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    let (html, policy) = page::page(&server.guard.query(), &nonce);
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], Html(html)))
}

async fn asset(Path(name): Path<String>) -> Result<impl IntoResponse, Refusal> {
    Ok((typed(&name), page::asset(&name).ok_or_else(|| not_found("there is no such asset"))?))
}

async fn catalog(State(server): Shared) -> impl IntoResponse {
    (typed("catalog.json"), server.catalog.clone())
}

async fn search(body: Body) -> Result<impl IntoResponse, Refusal> {
    let text = read(body, MAX_TYPED_BYTES).await?;
    Ok((typed("search.json"), lookup::algorithms(&String::from_utf8_lossy(&text)).to_string()))
}

async fn sizes(body: Body) -> Result<impl IntoResponse, Refusal> {
    let text = read(body, MAX_TYPED_BYTES).await?;
    Ok((typed("sizes.json"), lookup::sizes(&String::from_utf8_lossy(&text)).to_string()))
}

async fn list(State(server): Shared) -> impl IntoResponse {
    (typed("jobs.json"), json!({"jobs": server.queue.list()}).to_string())
}

async fn submit(State(server): Shared, uri: Uri, body: Body) -> Result<Response, Refusal> {
    let body = read(body, MAX_BODY_BYTES).await?;
    let is_detached = is_detached(&uri)?;
    let (label, task) = task_in(&body, &server.offer).map_err(|message| (StatusCode::BAD_REQUEST, message))?;
    let ticket = server.queue.submit(label, task, is_detached).ok_or_else(|| {
        let message = format!("the queue is at its limit of {MAX_WAITING} waiting jobs; stop one, or try again later");
        (StatusCode::TOO_MANY_REQUESTS, message)
    })?;
    Ok(if is_detached {
        (StatusCode::ACCEPTED, typed("job.json"), json!({"id": ticket.id}).to_string()).into_response()
    } else {
        events(ticket)
    })
}

async fn follow(State(server): Shared, Path(id): Path<u64>) -> Result<Response, Refusal> {
    server.queue.follow(id).map(events).ok_or_else(|| not_found("there is no such job; only the latest are kept"))
}

async fn stop(State(server): Shared, Path(id): Path<u64>) -> Result<StatusCode, Refusal> {
    server
        .queue
        .stop(id)
        .then_some(StatusCode::NO_CONTENT)
        .ok_or_else(|| not_found("no such job is waiting or running"))
}

async fn file(State(server): Shared, Path((id, name)): Path<(u64, String)>) -> Result<impl IntoResponse, Refusal> {
    Ok((typed(&name), [(header::CONTENT_SECURITY_POLICY, REPORT_POLICY)], kept_file(&server, id, &name)?))
}

async fn frame(State(server): Shared, Path(id): Path<u64>) -> Result<impl IntoResponse, Refusal> {
    let report = page::framed(&kept_file(&server, id, "report.html")?);
    Ok(([(header::CONTENT_SECURITY_POLICY, REPORT_POLICY)], Html(report)))
}

fn kept_file(server: &Server, id: u64, name: &str) -> Result<Bytes, Refusal> {
    server.queue.file(id, name).ok_or_else(|| not_found("there is no such file; only the latest jobs' files are kept"))
}

fn is_detached(uri: &Uri) -> Result<bool, Refusal> {
    let mut pairs = uri.query().unwrap_or_default().split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.find(|(key, _)| *key == "detach").map_or(Ok(false), |(_, value)| {
        value.parse().map_err(|_| (StatusCode::BAD_REQUEST, "write detach=true or detach=false".into()))
    })
}

async fn read(body: Body, most_bytes: usize) -> Result<Bytes, Refusal> {
    to_bytes(body, most_bytes).await.map_err(|_| {
        let limit = format_size(most_bytes as u64);
        (StatusCode::PAYLOAD_TOO_LARGE, format!("the request is over the limit of {limit}; use the command line"))
    })
}

fn events(mut ticket: Ticket) -> Response {
    let lines = poll_fn(move |context| {
        ticket.poll(context).map(|event| event.map(|event| Ok::<_, Infallible>(format!("{event}\n"))))
    });
    (typed("events.ndjson"), Body::from_stream(lines)).into_response()
}

fn typed(name: &str) -> [(header::HeaderName, &'static str); 1] {
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("csv") => "text/csv; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("json") => "application/json",
        Some("ndjson") => "application/x-ndjson",
        _ => "text/plain; charset=utf-8",
    };
    [(header::CONTENT_TYPE, media_type)]
}

fn not_found(message: &str) -> Refusal {
    (StatusCode::NOT_FOUND, message.into())
}
