//! The routes. Every one, and every unknown address, lies behind the guard.

use std::{convert::Infallible, sync::Arc};

use axum::{
    Router,
    body::{Body, Bytes, to_bytes},
    extract::{self, Path, State},
    http::{HeaderValue, StatusCode, header},
    middleware::{self, Next},
    response::{Html, IntoResponse, Response},
    routing::{delete, get, post},
};
use ciphergauge_catalog::format_size;
use futures_util::stream::poll_fn;

use crate::{
    guard::{Guard, secret},
    offer::Offer,
    page,
    queue::{MAX_WAITING, Queue},
    submission::task_in,
};

/// Two of the largest files in Base64.
const MAX_BODY_BYTES: usize = 24 << 20;
/// A report may hold uploaded text. Should its escaping ever fail, it still cannot act as the page.
const REPORT_POLICY: &str = "sandbox allow-scripts allow-modals; frame-ancestors 'self'";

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
        .route("/jobs", post(submit))
        .route("/jobs/{id}", delete(stop))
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

async fn submit(State(server): Shared, body: Body) -> Result<impl IntoResponse, Refusal> {
    let body = to_bytes(body, MAX_BODY_BYTES).await.map_err(|_| {
        let limit = format_size(MAX_BODY_BYTES as u64);
        (StatusCode::PAYLOAD_TOO_LARGE, format!("the request is over the limit of {limit}; use the command line"))
    })?;
    let task = task_in(&body, &server.offer).map_err(|message| (StatusCode::BAD_REQUEST, message))?;
    let mut ticket = server.queue.submit(task).ok_or_else(|| {
        let message = format!("the queue is at its limit of {MAX_WAITING} waiting jobs; stop one, or try again later");
        (StatusCode::TOO_MANY_REQUESTS, message)
    })?;
    let lines = poll_fn(move |context| {
        ticket.events.poll_recv(context).map(|event| event.map(|event| Ok::<_, Infallible>(format!("{event}\n"))))
    });
    Ok((typed("events.ndjson"), Body::from_stream(lines)))
}

async fn stop(State(server): Shared, Path(id): Path<u64>) -> Result<StatusCode, Refusal> {
    server
        .queue
        .stop(id)
        .then_some(StatusCode::NO_CONTENT)
        .ok_or_else(|| not_found("no such job is waiting or running"))
}

async fn file(State(server): Shared, Path((id, name)): Path<(u64, String)>) -> Result<impl IntoResponse, Refusal> {
    let contents = server.queue.file(id, &name);
    let contents = contents.ok_or_else(|| not_found("there is no such file; only the latest jobs' files are kept"))?;
    Ok((typed(&name), [(header::CONTENT_SECURITY_POLICY, REPORT_POLICY)], contents))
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
