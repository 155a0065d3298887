//! What handlers take and give. Each type also describes itself, so the OpenAPI document follows their signatures.

use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use handrail_base::{json, text};
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::{Error, Result};

const FORM: &str = "application/x-www-form-urlencoded";

pub trait Input: Sized + Send + 'static {
    fn read(uri: &Uri, body: &[u8]) -> Result<Self>;
    /// Its part of an OpenAPI operation.
    fn describe(schemas: &mut SchemaGenerator) -> Value;
}

pub trait Output: IntoResponse + 'static {
    /// The OpenAPI responses that are a success.
    fn describe(schemas: &mut SchemaGenerator) -> Value;
}

impl Input for () {
    fn read(_: &Uri, _: &[u8]) -> Result<Self> {
        Ok(())
    }

    fn describe(_: &mut SchemaGenerator) -> Value {
        json!({})
    }
}

pub struct Json<T>(pub T);

fn unfit(fault: impl ToString) -> Error {
    Error::invalid(format!("The request is not valid: {}.", text::one_line(&fault.to_string(), 300)))
}

impl<T: DeserializeOwned + JsonSchema + Send + 'static> Input for Json<T> {
    fn read(_: &Uri, body: &[u8]) -> Result<Self> {
        // The engine's reader, so that an action means here what it means on a machine.
        let value = json::read(body).map_err(|fault| Error::invalid(format!("The body is not JSON: {fault}.")))?;
        serde_json::from_value(value).map(Self).map_err(unfit)
    }

    fn describe(schemas: &mut SchemaGenerator) -> Value {
        json!({"requestBody": {"required": true, "content": json_content::<T>(schemas)}})
    }
}

fn json_content<T: JsonSchema>(schemas: &mut SchemaGenerator) -> Value {
    json!({"application/json": {"schema": schemas.subschema_for::<T>()}})
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

impl<T: Serialize + JsonSchema + 'static> Output for Json<T> {
    fn describe(schemas: &mut SchemaGenerator) -> Value {
        json!({"200": {"description": "Success", "content": json_content::<T>(schemas)}})
    }
}

/// OAuth sends forms.
pub struct FormOrJson<T>(pub T);

impl<T: DeserializeOwned + JsonSchema + Send + 'static> Input for FormOrJson<T> {
    fn read(uri: &Uri, body: &[u8]) -> Result<Self> {
        if body.trim_ascii_start().starts_with(b"{") {
            return Json::read(uri, body).map(|Json(value)| Self(value));
        }
        let mut fields = serde_json::Map::new();
        // RFC 8628 takes an empty parameter as left out, and forbids a repeated one.
        for (name, value) in url::form_urlencoded::parse(body).filter(|(_, value)| !value.is_empty()) {
            if fields.insert(name.to_string(), value.into()).is_some() {
                return Err(unfit(format!("`{name}` is given twice")));
            }
        }
        serde_json::from_value(fields.into()).map(Self).map_err(unfit)
    }

    fn describe(schemas: &mut SchemaGenerator) -> Value {
        let media = json!({"schema": schemas.subschema_for::<T>()});
        json!({"requestBody": {"content": {FORM: media, "application/json": media}}})
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned + JsonSchema + Send + 'static> Input for Query<T> {
    fn read(uri: &Uri, _: &[u8]) -> Result<Self> {
        axum::extract::Query::try_from_uri(uri).map(|query| Self(query.0)).map_err(unfit)
    }

    fn describe(schemas: &mut SchemaGenerator) -> Value {
        let schema = T::json_schema(schemas);
        let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let parameters: Value = fields.map(|(name, it)| json!({"name": name, "in": "query", "schema": it})).collect();
        json!({"parameters": parameters})
    }
}

pub struct Empty;

impl IntoResponse for Empty {
    fn into_response(self) -> Response {
        StatusCode::NO_CONTENT.into_response()
    }
}

impl Output for Empty {
    fn describe(_: &mut SchemaGenerator) -> Value {
        json!({"204": {"description": "Done"}})
    }
}

pub struct Text(pub String);

impl IntoResponse for Text {
    fn into_response(self) -> Response {
        self.0.into_response()
    }
}

impl Output for Text {
    fn describe(_: &mut SchemaGenerator) -> Value {
        json!({"200": {"description": "Success", "content": {"text/plain": {"schema": {"type": "string"}}}}})
    }
}

pub struct WithCookie<O>(pub Option<String>, pub O);

impl<O: IntoResponse> IntoResponse for WithCookie<O> {
    fn into_response(self) -> Response {
        (self.0.map(|cookie| [(header::SET_COOKIE, cookie)]), self.1).into_response()
    }
}

impl<O: Output> Output for WithCookie<O> {
    fn describe(schemas: &mut SchemaGenerator) -> Value {
        O::describe(schemas)
    }
}

/// A `T` that is already JSON, with an `ETag`. Whoever has it already gets a 304.
pub struct Written<T> {
    tag: String,
    json: Option<axum::body::Bytes>,
    of: std::marker::PhantomData<T>,
}

impl<T> Written<T> {
    pub fn new(request: &HeaderMap, revision: &str, json: &axum::body::Bytes) -> Self {
        let tag = format!("\"{revision}\"");
        let known = request.get_all(header::IF_NONE_MATCH).iter().filter_map(|line| line.to_str().ok());
        // A proxy that compresses makes the tag weak.
        let is_known = known.flat_map(|line| line.split(',')).any(|it| it.trim().trim_start_matches("W/") == tag);
        Self { tag, json: (!is_known).then(|| json.clone()), of: std::marker::PhantomData }
    }
}

impl<T> IntoResponse for Written<T> {
    fn into_response(self) -> Response {
        let (tag, kind) = ([(header::ETAG, self.tag)], HeaderValue::from_static("application/json"));
        match self.json {
            Some(json) => (tag, [(header::CONTENT_TYPE, kind)], json).into_response(),
            None => (StatusCode::NOT_MODIFIED, tag).into_response(),
        }
    }
}

impl<T: JsonSchema + 'static> Output for Written<T> {
    fn describe(schemas: &mut SchemaGenerator) -> Value {
        json!({
            "200": {"description": "Success", "content": json_content::<T>(schemas)},
            "304": {"description": "The same as `If-None-Match` names"},
        })
    }
}
