//! The guests who are online, and the room that guests take in the store.
//!
//! A new guest has an id and a pass from the start, but is stored only when there is something to keep.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::protocol::{ErrorCode, Identity, Name, Pass, Player, PlayerId, Refusal, Settings};
use crate::scoresheet::Uptime;
use crate::store::{NewGuest, Store, StoreError, StoredGuest};

/// How often guests who have expired are looked for.
const EXPIRY_INTERVAL: Duration = Duration::from_hours(1);
/// A visit is recorded when it ends. In case of a crash it is also recorded when it begins, if the last one is older
/// than this.
const STALE_VISIT: Duration = Duration::from_hours(24);

/// Cloning it is cheap.
#[derive(Clone)]
pub(crate) struct Guests(Arc<Shared>);

struct Shared {
    store: Store,
    online: Mutex<HashMap<PlayerId, OnlineGuest>>,
    /// For the next name such as `guest-41`.
    next_number: AtomicU64,
}

struct OnlineGuest {
    sessions: usize,
    /// The pass that works now. `None` once the guest has been merged or deleted.
    pass: Option<Pass>,
    /// What to store, for as long as they are not stored.
    unsaved: Option<NewGuest>,
}

/// One session of a guest. While it lives, the guest counts as online.
pub(crate) struct GuestVisit {
    guests: Guests,
    id: PlayerId,
    /// The pass that this session knows.
    pub(crate) pass: Pass,
    /// When the guest got their first pass.
    pub(crate) first_seen: Uptime,
}

impl Guests {
    pub(super) async fn load(store: Store) -> Result<Self, StoreError> {
        let next_number = AtomicU64::new(store.highest_guest_number().await? + 1);
        Ok(Self(Arc::new(Shared { store, online: Mutex::default(), next_number })))
    }

    /// A numbered name that no other guest has.
    pub(crate) fn next_name(&self) -> Name {
        Name::guest(self.0.next_number.fetch_add(1, Ordering::Relaxed))
    }

    /// Begins the visit of a guest who has never been here.
    pub(crate) fn admit_new(&self, name: Name, settings: Settings) -> (Identity, GuestVisit) {
        let guest = NewGuest { settings, ..self.new_guest(name, Pass::random()) };
        let identity = blank_identity(&guest);
        (identity, self.begin_visit(guest.id, guest.pass, guest.first_seen, Some(guest)))
    }

    /// Begins the visit of a browser whose pass is not stored. All its tabs are the same guest.
    pub(crate) fn admit_unstored(&self, pass: Pass) -> (Identity, GuestVisit) {
        let mut online = self.online();
        let other_tab = online.iter().find(|(_, guest)| guest.pass == Some(pass));
        let guest = match other_tab {
            Some((_, OnlineGuest { unsaved: Some(guest), .. })) => guest.clone(),
            // The other tab has stored them just now. The lobby has their identity.
            Some((&id, _)) => NewGuest { id, ..self.new_guest(self.next_name(), pass) },
            None => self.new_guest(self.next_name(), pass),
        };
        let identity = blank_identity(&guest);
        let visit = GuestVisit { guests: self.clone(), id: guest.id, pass, first_seen: guest.first_seen };
        online
            .entry(guest.id)
            .or_insert(OnlineGuest { sessions: 0, pass: Some(pass), unsaved: Some(guest) })
            .sessions += 1;
        (identity, visit)
    }

    /// Begins the visit of a guest who has given their pass.
    pub(crate) fn admit_stored(&self, guest: &StoredGuest, pass: Pass) -> GuestVisit {
        let id = guest.account.player.id;
        if self.0.store.now() - guest.last_seen > STALE_VISIT {
            self.record_visit(id);
        }
        self.begin_visit(id, pass, guest.first_seen, None)
    }

    fn new_guest(&self, name: Name, pass: Pass) -> NewGuest {
        NewGuest {
            id: PlayerId::new_guest(),
            name,
            pass,
            first_seen: self.0.store.now(),
            settings: Settings::default(),
        }
    }

    fn begin_visit(
        &self,
        id: PlayerId,
        pass: Pass,
        first_seen: Uptime,
        unsaved: Option<NewGuest>,
    ) -> GuestVisit {
        self.online().entry(id).or_insert(OnlineGuest { sessions: 0, pass: Some(pass), unsaved }).sessions +=
            1;
        GuestVisit { guests: self.clone(), id, pass, first_seen }
    }

    /// Stores that the guest was here now. Nobody waits for that, and a failure only makes them expire sooner.
    fn record_visit(&self, id: PlayerId) {
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            let store = self.0.store.clone();
            runtime.spawn(async move { store.mark_guest_seen(id).await });
        }
    }

    /// Whether this is a guest who is online and not stored.
    pub(crate) fn is_unsaved(&self, id: PlayerId) -> bool {
        id.is_guest() && self.online().get(&id).is_some_and(|guest| guest.unsaved.is_some())
    }

    /// Stores a guest who is online, if they are not stored yet. It does nothing for any other player.
    pub(crate) async fn save(&self, id: PlayerId) -> Result<(), Refusal> {
        if let Some(guest) = self.unsaved(id) {
            self.store_making_room(guest).await?;
            self.mark_saved(id);
        }
        Ok(())
    }

    /// The same for an admin's action on a guest, which the cap must not stand in the way of.
    pub(crate) async fn save_for_admin(&self, id: PlayerId) -> Result<(), Refusal> {
        if let Some(guest) = self.unsaved(id) {
            self.0.store.add_guest_beyond_cap(guest).await?;
            self.mark_saved(id);
        }
        Ok(())
    }

    fn unsaved(&self, id: PlayerId) -> Option<NewGuest> {
        self.online().get(&id)?.unsaved.clone()
    }

    fn mark_saved(&self, id: PlayerId) {
        if let Some(guest) = self.online().get_mut(&id) {
            guest.unsaved = None;
        }
    }

    /// Stores a guest who has nothing yet, and a pass that works once.
    pub(crate) async fn create_one_time(&self, name: Name) -> Result<(PlayerId, Pass), Refusal> {
        let guest = self.new_guest(name, Pass::random_one_time());
        self.store_making_room(guest.clone()).await?;
        Ok((guest.id, guest.pass))
    }

    async fn store_making_room(&self, guest: NewGuest) -> Result<(), Refusal> {
        while !self.0.store.add_guest(guest.clone()).await? {
            if self.remove_absent(self.0.store.now(), 1).await? == 0 {
                let why = "This server has as many guests as it allows (limits.guest_accounts), and all of them are here or \
                           have something unfinished. Try again later, or come with an SSH key.";
                return Err(ErrorCode::LimitReached.because(why));
            }
        }
        Ok(())
    }

    /// Notes that a guest's pass has been replaced or, with `None`, that no pass leads to them any more.
    pub(crate) fn set_pass(&self, id: PlayerId, pass: Option<Pass>) {
        if let Some(guest) = self.online().get_mut(&id) {
            guest.pass = pass;
        }
    }

    /// Removes the guests who have been away for [`Pass::LIFE`], again and again. The store logs its own failures.
    pub(super) async fn remove_expired(self) {
        loop {
            let life = u64::try_from(Pass::LIFE.as_millis()).unwrap_or(u64::MAX);
            if let Some(seen_by) = self.0.store.now().0.checked_sub(life) {
                while self.remove_absent(Uptime(seen_by), usize::MAX).await.is_ok_and(|removed| removed > 0) {
                }
            }
            tokio::time::sleep(EXPIRY_INTERVAL).await;
        }
    }

    /// Removes up to `most` guests who are offline, have nothing unfinished and were last seen by `seen_by`, the
    /// longest absent first. Says how many it removed.
    async fn remove_absent(&self, seen_by: Uptime, most: usize) -> Result<usize, StoreError> {
        let mut removed = 0;
        for guest in self.0.store.absent_guests(seen_by).await? {
            let is_online = self.online().contains_key(&guest.id);
            if removed < most && !is_online && self.0.store.remove_absent_guest(guest).await? {
                removed += 1;
            }
        }
        Ok(removed)
    }

    fn online(&self) -> MutexGuard<'_, HashMap<PlayerId, OnlineGuest>> {
        self.0.online.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn blank_identity(guest: &NewGuest) -> Identity {
    let player = Player {
        id: guest.id,
        name: guest.name.clone(),
        bot: false,
        ratings: Vec::new(),
        beaten: Default::default(),
        learner: Default::default(),
    };
    Identity { player, settings: guest.settings.clone(), blocked: Vec::new() }
}

impl GuestVisit {
    /// This session's pass, unless it has stopped working.
    pub(crate) fn working_pass(&self) -> Option<Pass> {
        self.guests.online().get(&self.id)?.pass.filter(|pass| *pass == self.pass)
    }

    /// Replaces the pass with a new, full one. The guest must be stored.
    pub(crate) async fn replace_pass(&mut self) -> Result<(), Refusal> {
        let new = Pass::random();
        self.guests.0.store.replace_pass(self.pass, new).await?;
        self.guests.set_pass(self.id, Some(new));
        self.pass = new;
        Ok(())
    }
}

impl Drop for GuestVisit {
    fn drop(&mut self) {
        let mut online = self.guests.online();
        let Some(guest) = online.get_mut(&self.id) else { return };
        guest.sessions -= 1;
        if guest.sessions == 0 && online.remove(&self.id).is_some_and(|guest| guest.unsaved.is_none()) {
            self.guests.record_visit(self.id);
        }
    }
}
