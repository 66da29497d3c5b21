//! `/metrics` for Prometheus and `/health` for whatever watches the server.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Response, StatusCode};
use hyper_util::rt::TokioIo;
use prometheus_client::encoding::text::encode;
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::Metrics;

const CLIENTS_AT_ONCE: usize = 16;
const REQUEST_TIME: Duration = Duration::from_secs(5);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const PLAIN: &str = "text/plain; charset=utf-8";

/// Serves until the runtime ends. `trouble` says what is wrong with the server, if anything.
pub(crate) async fn serve(
    listener: TcpListener,
    metrics: Metrics,
    trouble: impl Fn() -> Option<&'static str> + Clone + Send + 'static,
) {
    let registry = Arc::new(metrics.registry());
    let places = Arc::new(Semaphore::new(CLIENTS_AT_ONCE));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((socket, _)) = listener.accept().await else {
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let registry = registry.clone();
        let trouble = trouble.clone();
        let service = service_fn(move |request| {
            let response = answer(request.method(), request.uri().path(), &registry, trouble());
            std::future::ready(Ok::<_, Infallible>(response))
        });
        tokio::spawn(async move {
            let connection =
                http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(socket), service);
            let _ = timeout(REQUEST_TIME, connection).await;
            drop(place);
        });
    }
}

fn answer(method: &Method, path: &str, registry: &Registry, trouble: Option<&str>) -> Response<String> {
    let mut figures = String::new();
    let (status, kind, body) = match path {
        _ if method != Method::GET && method != Method::HEAD => {
            (StatusCode::METHOD_NOT_ALLOWED, PLAIN, "use GET")
        }
        "/metrics" if encode(&mut figures, registry).is_ok() => {
            (StatusCode::OK, OPEN_METRICS, figures.as_str())
        }
        "/health" => match trouble {
            Some(trouble) => (StatusCode::SERVICE_UNAVAILABLE, PLAIN, trouble),
            None => (StatusCode::OK, PLAIN, "ok"),
        },
        _ => (StatusCode::NOT_FOUND, PLAIN, "try /metrics or /health"),
    };
    let mut response = Response::new(format!("{}\n", body.trim_end()));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}
