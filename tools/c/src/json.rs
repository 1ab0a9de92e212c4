//! Values to and from JSON.

use serde_json::Value as Json;
use trapline::{ThingId, Value};

/// A thing is `{ "$thing": id }`, as a bare id would be a number.
pub fn read(json: &Json) -> Value {
    match json {
        Json::Null => Value::Nil,
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Value::Int),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Value::list(items.iter().map(read)),
        Json::Object(entries) => match entries.get("$thing").and_then(Json::as_u64) {
            Some(id) => ThingId::new(id).into(),
            None => Value::table(entries.iter().map(|(key, value)| (key.as_str(), read(value)))),
        },
    }
}
