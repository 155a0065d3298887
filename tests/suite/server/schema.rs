//! Holds a reply against its schema in the OpenAPI document. It knows the keywords that the document uses for shapes.

use serde_json::Value;

pub fn fits(document: &Value, schema: &Value, value: &Value) -> bool {
    let fits_schema = |schema| fits(document, schema, value);
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    let is_of_type = |name: &Value| match name.as_str().unwrap() {
        "null" => value.is_null(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        _ => value.is_object(),
    };
    let keyword = |(key, wanted): (&String, &Value)| match key.as_str() {
        "$ref" => fits_schema(document.pointer(&wanted.as_str().unwrap()[1..]).expect("a $ref leads nowhere")),
        "type" if wanted.is_string() => is_of_type(wanted),
        "type" => list(key).any(is_of_type),
        "const" => wanted == value,
        "enum" => list(key).any(|choice| choice == value),
        "oneOf" | "anyOf" => list(key).any(fits_schema),
        "allOf" => list(key).all(fits_schema),
        "required" => list(key).all(|name| value.get(name.as_str().unwrap()).is_some()),
        "items" => value.as_array().into_iter().flatten().all(|item| fits(document, wanted, item)),
        "properties" => {
            let mut fields = wanted.as_object().unwrap().iter();
            fields.all(|(name, schema)| value.get(name).is_none_or(|field| fits(document, schema, field)))
        }
        _ => true,
    };
    schema.as_object().map_or(*schema == true, |keywords| keywords.iter().all(keyword))
}
