//! The dashboard's page, and what that fetches.

use super::{Refused, Subject, parameter, views};
use axum::Json;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY};
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse};
use ravelin_hub::encode_text;
use ravelin_net::random_bytes;
use serde_json::Value;

const SCRIPT: &str = concat!(
    include_str!("../../dashboard/api.js"),
    include_str!("../../dashboard/map.js"),
    include_str!("../../dashboard/charts.js"),
    include_str!("../../dashboard/main.js"),
);
pub(super) async fn page(State(subject): State<Subject>) -> Result<impl IntoResponse, Refused> {
    subject.ask(|_| ()).await?;
    let nonce = encode_text(&random_bytes::<18>());
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; \
         img-src data:; base-uri 'none'; frame-ancestors 'none'"
    );
    let page = include_str!("../../dashboard/page.html").replace("NONCE", &nonce);
    let page = page
        .replace("/*STYLE*/", include_str!("../../dashboard/style.css"))
        .replace("/*SCRIPT*/", SCRIPT);
    // Its address has the token in it.
    Ok((
        [(CONTENT_SECURITY_POLICY, policy)],
        [(REFERRER_POLICY, "no-referrer"), (CACHE_CONTROL, "no-store")],
        Html(page),
    ))
}

pub(super) async fn state(State(subject): State<Subject>) -> Result<Json<Value>, Refused> {
    let name = if let Subject::World(name, _) = &subject { name.clone() } else { String::new() };
    subject.ask(move |it| Json(views::state(&name, it))).await
}

pub(super) async fn tile(
    State(subject): State<Subject>,
    uri: Uri,
) -> Result<Json<views::Tile>, Refused> {
    let [x, z, step] =
        ["x", "z", "step"].map(|it| parameter(&uri, it).and_then(|it| it.parse().ok()));
    let place = x.zip(z).zip(step).and_then(|((x, z), step)| views::Place::new(x, z, step));
    let place = place.ok_or((StatusCode::BAD_REQUEST, "There is no such tile".to_owned()))?;
    subject.ask(move |it| Json(place.tile(it.realm().world()))).await
}
