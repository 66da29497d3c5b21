//! Every event that any test reads is checked against `parlor schema`.

use std::process::Command;
use std::sync::LazyLock;

use jsonschema::Validator;
use serde_json::Value;

pub(crate) static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let printed = Command::new(super::server::BINARY).env_clear().arg("schema").output().unwrap();
    serde_json::from_slice(&printed.stdout).unwrap()
});

pub(crate) static VALIDATOR: LazyLock<Validator> =
    LazyLock::new(|| jsonschema::validator_for(&SCHEMA).unwrap());

pub(super) fn event(line: &str) -> Value {
    let event = serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line:?}"));
    assert!(VALIDATOR.is_valid(&event), "the schema does not allow {event}");
    event
}
