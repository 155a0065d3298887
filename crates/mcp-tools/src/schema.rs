//! JSON Schemas in the plain form that every model's API takes.

use std::sync::Arc;

use rmcp::model::JsonObject;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

pub fn input<T: JsonSchema>() -> Arc<JsonObject> {
    plain::<T>(SchemaSettings::draft2020_12().for_deserialize())
}

pub fn output<T: JsonSchema>() -> Arc<JsonObject> {
    plain::<T>(SchemaSettings::draft2020_12().for_serialize())
}

fn plain<T: JsonSchema>(mut settings: SchemaSettings) -> Arc<JsonObject> {
    (settings.inline_subschemas, settings.meta_schema) = (true, None);
    let schema = settings.with_transform(RecursiveTransform(simplify)).into_generator().into_root_schema_for::<T>();
    let mut fields = schema.as_object().cloned().unwrap_or_default();
    fields.remove("title");
    fields.entry("properties").or_insert(JsonObject::new().into());
    Arc::new(fields)
}

/// What is optional is left out, and never null.
fn simplify(schema: &mut Schema) {
    schema.remove("format");
    schema.remove("default");
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(kind) = schema.get("type").and_then(|kinds| kinds.as_array()?.first().cloned()) {
        schema.insert("type".to_owned(), kind);
    }
}
