//! JSON as exporters write it, read into the schema.

use serde_json::Value;

use super::schema::Root;

/// Optional indices, for which some exporters write -1 and mean none.
const OPTIONAL_INDICES: [&str; 9] = [
    "bufferView",
    "camera",
    "indices",
    "inverseBindMatrices",
    "material",
    "mesh",
    "sampler",
    "scene",
    "skin",
];
/// What an object and any other value take once parsed, with room to spare.
const OBJECT_BYTES: usize = 1024;
const VALUE_BYTES: usize = 96;

/// A bound on the memory that parsing takes.
pub(super) fn parsed_bytes(json: &[u8]) -> usize {
    let count = |mark: u8| json.iter().filter(|&&byte| byte == mark).count();
    (count(b'{').saturating_mul(OBJECT_BYTES))
        .saturating_add((count(b',') + 2 * count(b'[')).saturating_mul(VALUE_BYTES))
        .saturating_add(json.len())
}

/// The file's root, or the place of a mistake and what it is.
pub(super) fn parse(json: &[u8]) -> Result<Root, (String, String)> {
    // Names in an old Windows code page are no reason to refuse a scene, nor are zeros as padding.
    let text = String::from_utf8_lossy(json);
    let mut value: Value = serde_json::from_str(text.trim_end_matches('\0'))
        .map_err(|error| ("JSON".to_owned(), error.to_string()))?;
    tidy(&mut value);
    // Before the schema, which a file of another version would fail in a way that explains less.
    if let Some(version) = value["asset"]["version"].as_str()
        && version.split('.').next() != Some("2")
    {
        let problem = format!("glTF {version} is not supported, only 2.0");
        return Err(("asset.version".to_owned(), problem));
    }
    serde_path_to_error::deserialize(value).map_err(|error| {
        let place = Some(error.path().to_string()).filter(|place| place != ".");
        (place.unwrap_or("JSON".to_owned()), error.inner().to_string())
    })
}

/// Drops fields that say "none", and turns whole numbers such as `3.0`, which glTF allows for any
/// integer, into integers. The parser has already limited the depth.
fn tidy(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|key, field| {
            tidy(field);
            let is_no_index = field.as_f64() == Some(-1.0) && OPTIONAL_INDICES.contains(&&**key);
            !field.is_null() && !is_no_index
        }),
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|&real| real == real as u64 as f64) {
                *number = (whole as u64).into();
            }
        }
        _ => {}
    }
}
