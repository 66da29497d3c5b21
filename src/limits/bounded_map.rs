//! A map that forgets its oldest entries instead of growing without bound.

use std::collections::HashMap;
use std::hash::Hash;

/// It keeps two generations. When the young one is full, it becomes the old one, and the old one is dropped. So a
/// flood of strangers can neither exhaust memory nor lock anybody out.
pub(super) struct BoundedMap<K, V> {
    /// The size of one generation.
    capacity: usize,
    young: HashMap<K, V>,
    old: HashMap<K, V>,
}

impl<K: Hash + Eq, V: Copy> BoundedMap<K, V> {
    pub(super) fn new(capacity: usize) -> Self {
        Self { capacity, young: HashMap::new(), old: HashMap::new() }
    }

    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.young.get(key).or_else(|| self.old.get(key)).copied()
    }

    pub(super) fn remove(&mut self, key: &K) {
        self.young.remove(key);
        self.old.remove(key);
    }

    pub(super) fn set(&mut self, key: K, value: V) {
        if self.young.len() >= self.capacity {
            self.old = std::mem::take(&mut self.young);
        }
        self.young.insert(key, value);
    }
}
