//! The OpenAPI document, made from the same routes as the router.

use handrail_team_wire::ApiError;
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::Route;
use crate::people::Access;

pub fn document(routes: &[Route], url: &str) -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    let (mut schemas, mut paths) = (settings.into_generator(), Map::new());
    for route in routes {
        if let Value::Object(path) = paths.entry(route.path).or_insert(json!({})) {
            path.insert(route.method.to_lowercase(), operation(route, &mut schemas).into());
        }
    }
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Handrail",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "`x-access` says who may call a route. `agent` is any key or session. `member`, `editor` and \
                            `admin` are a person of at least that role. `browser` is any member's session.",
        },
        "servers": [{"url": url}],
        "paths": paths,
        "components": {
            "schemas": schemas.take_definitions(true),
            "securitySchemes": {
                "key": {"type": "http", "scheme": "bearer"},
                "session": {
                    "type": "apiKey", "in": "cookie", "name": "handrail_session",
                    "description": "Over HTTPS its name starts with `__Host-`. A change also needs `X-CSRF-Token`.",
                },
            },
        },
    })
}

fn operation(route: &Route, schemas: &mut SchemaGenerator) -> Map<String, Value> {
    let object = |value| if let Value::Object(fields) = value { fields } else { Map::new() };
    let mut input = object((route.input)(schemas));
    let names = route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let in_path = names.map(|name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}}));
    let in_query = input.remove("parameters").and_then(|list| list.as_array().cloned()).unwrap_or_default();

    let mut responses = object((route.output)(schemas));
    let error = json!({"application/json": {"schema": schemas.subschema_for::<ApiError>()}});
    responses.insert("default".into(), json!({"description": "Why it failed", "content": error}));

    let words = route.path.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !matches!(*word, "" | "v1"));
    let mut operation = object(json!({
        "operationId": format!("{}_{}", route.method.to_lowercase(), words.collect::<Vec<_>>().join("_")),
        "summary": route.summary,
        "x-access": route.access.map_or("anyone", Access::name),
        "x-max-body-bytes": route.most_bytes,
        "security": match route.access {
            None => json!([]),
            Some(Access::Browser) => json!([{"session": []}]),
            Some(_) => json!([{"key": []}, {"session": []}]),
        },
        "parameters": in_path.chain(in_query).collect::<Value>(),
        "responses": responses,
    }));
    operation.extend(input);
    operation
}
