use serde_json::{Value, json};

/// What `show --json` printed.
#[derive(Debug, PartialEq)]
pub struct Figures(pub Value);

impl Figures {
    /// Every figure that any test looks at is held to rule 1, and to saying why it has no value.
    #[track_caller]
    pub fn new(output: Value) -> Self {
        for figure in output["figures"].as_array().unwrap() {
            let excluded: u64 =
                figure["excluded"].as_object().unwrap().values().map(|rows| rows.as_u64().unwrap()).sum();
            assert_eq!(figure["n"].as_u64().unwrap() + excluded, figure["total"].as_u64().unwrap(), "{figure}");
            assert_ne!(figure["value"].is_null(), figure["why"].is_null(), "{figure}");
        }
        Self(output)
    }

    pub fn all(&self) -> &[Value] {
        self.0["figures"].as_array().unwrap()
    }

    pub fn of(&self, system: &str) -> Self {
        Self(json!({ "figures": self.all().iter().filter(|figure| figure["system"] == system).collect::<Vec<_>>() }))
    }

    #[track_caller]
    fn only(&self, metric: &str, group: Value) -> &Value {
        let found: Vec<&Value> =
            self.all().iter().filter(|figure| figure["metric"] == metric && figure["group"] == group).collect();
        assert_eq!(found.len(), 1, "{metric} in {group}");
        found[0]
    }

    #[track_caller]
    pub fn overall(&self, metric: &str) -> &Value {
        self.only(metric, json!({}))
    }

    #[track_caller]
    pub fn slice(&self, metric: &str, dimension: &str, value: &str) -> &Value {
        self.only(metric, json!({ dimension: value }))
    }
}

#[track_caller]
pub fn counts(figure: &Value) -> (u64, u64) {
    (figure["k"].as_u64().unwrap(), figure["n"].as_u64().unwrap())
}

pub fn finding(figure: &Value) -> &str {
    figure["claim"]["finding"].as_str().unwrap()
}

pub fn limits(figure: &Value) -> String {
    figure["claim"]["limits"].to_string()
}

/// To the six places that references are given to.
#[track_caller]
pub fn close(ours: &Value, expected: f64) {
    assert!((ours.as_f64().unwrap() - expected).abs() < 1e-6, "{ours} is not {expected}");
}

#[track_caller]
pub fn mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no \"{part}\" in: {text}");
    }
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The one item whose `key` is `wanted`.
#[track_caller]
pub fn item<'a>(items: &'a Value, key: &str, wanted: &str) -> &'a Value {
    let found: Vec<&Value> = list(items).iter().filter(|item| item[key] == wanted).collect();
    assert_eq!(found.len(), 1, "items whose {key} is {wanted}");
    found[0]
}
