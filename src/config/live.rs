//! The settings in force, of which a reload changes some.

use std::sync::{Arc, PoisonError, RwLock};

use super::load::sections;
use super::{Config, Server, Web};

#[derive(Clone, Default)]
pub(crate) struct LiveConfig(Arc<RwLock<Arc<Config>>>);

/// Settings that differ from those that were in force, each as `section.key`.
pub(crate) struct Reloaded {
    pub(crate) applied: Vec<String>,
    pub(crate) need_restart: Vec<String>,
}

impl LiveConfig {
    pub(crate) fn new(config: Config) -> Self {
        Self(Arc::new(RwLock::new(Arc::new(config))))
    }

    pub(crate) fn get(&self) -> Arc<Config> {
        Arc::clone(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// Sockets, threads and the log are set up once, and `[play]` has set the deadlines of matches under way.
    pub(crate) fn reload(&self, wanted: &Config) -> Reloaded {
        let old = self.get();
        let server = Server { listen: old.server.listen.clone(), ..wanted.server.clone() };
        let web = Web { enabled: old.web.enabled, listen: old.web.listen, ..wanted.web.clone() };
        let new = Config {
            web,
            server,
            access: wanted.access.clone(),
            limits: wanted.limits.clone(),
            ..Config::clone(&old)
        };
        let reloaded = Reloaded { applied: differences(&old, &new), need_restart: differences(&new, wanted) };
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(new);
        reloaded
    }
}

fn differences(one: &Config, other: &Config) -> Vec<String> {
    let [one, other] = [one, other].map(|config| serde_json::to_value(config).unwrap_or_default());
    let differing = |(section, keys): (String, Vec<String>)| {
        let keys = keys.into_iter().filter(|key| one[&section][key] != other[&section][key]);
        keys.map(|key| format!("{section}.{key}")).collect::<Vec<_>>()
    };
    sections().into_iter().flat_map(differing).collect()
}
