use super::*;
use crate::games::GameKind;
use crate::lobby::tests::samples::{Visitor, identity, member};
use crate::protocol::{Proposal, SeatWish, Terms};

/// The parts of a lobby that invitations read, with ann and bob online.
struct Surroundings {
    roster: Roster,
    walkouts: Walkouts,
    matches: OpenMatches,
}

impl Surroundings {
    fn new() -> (Self, [Visitor; 2]) {
        let mut roster = Roster::default();
        let visitors = [member(1, "ann"), member(2, "bob")].map(|player| Visitor::enter(&mut roster, player));
        (Self { roster, walkouts: Walkouts::new(Duration::ZERO), matches: OpenMatches::default() }, visitors)
    }

    fn context(&self) -> Context<'_> {
        let Self { roster, walkouts, matches } = self;
        Context { roster, walkouts, matches, config: Arc::default(), now: Uptime(0) }
    }
}

fn inviting(name: &str) -> Proposal {
    let seats = vec![SeatWish::Me { mark: None }, SeatWish::Invited(Name::trusted(name))];
    Proposal::new(Terms { clock: None, ..Terms::standard(GameKind::TicTacToe) }, seats)
}

#[test]
fn an_accepted_invitation_stays_until_its_match_starts() {
    let (lobby, [ann, mut bob]) = Surroundings::new();
    let mut invitations = Invitations::new(Duration::ZERO);
    invitations.propose(&lobby.context(), ann.session, inviting("bob"), &[]).unwrap();
    assert!(matches!(&bob.events()[..], [Event::Invite(invitation)] if invitation.sender == ann.id));

    let Ok(Step::Start(full)) = invitations.accept(&lobby.context(), bob.session, None) else { panic!() };
    assert!(full.is_full());
    assert!(invitations.take(full.id).unwrap().awaits(bob.id));
}

#[test]
fn a_declined_invitation_can_be_repeated_once_without_a_wait() {
    let (lobby, [ann, bob]) = Surroundings::new();
    let mut invitations = Invitations::new(Duration::from_secs(60));
    for _ in 0..2 {
        invitations.propose(&lobby.context(), ann.session, inviting("bob"), &[]).unwrap();
        invitations.decline(&lobby.roster, bob.id, None, None).unwrap();
    }
    let refusal = invitations.propose(&lobby.context(), ann.session, inviting("bob"), &[]).err().unwrap();
    assert_eq!(refusal.code, ErrorCode::NotYet);
}

#[test]
fn only_a_lasting_invitation_outlives_its_session_and_its_expiry_leaves_letters() {
    let (mut lobby, [ann, _bob]) = Surroundings::new();
    let mut invitations = Invitations::new(Duration::ZERO);
    let away = [identity(member(3, "cleo"))];
    invitations.propose(&lobby.context(), ann.session, inviting("bob"), &[]).unwrap();
    let step = invitations.propose(&lobby.context(), ann.session, inviting("cleo"), &away);
    assert!(matches!(step, Ok(Step::Save(..))));

    lobby.roster.remove(ann.session);
    invitations.session_ended(&lobby.roster, ann.id, ann.session);
    assert_eq!(invitations.pending().len(), 1);
    assert!(invitations.take_writes().is_empty());

    invitations.expire_due(&lobby.roster, invitations.pending().due().unwrap());
    let writes = invitations.take_writes();
    assert!(matches!(
        writes[..],
        [DeferredWrite::Post(..), DeferredWrite::Post(..), DeferredWrite::Remove(_)]
    ));
}
