use std::time::Duration;

use tokio::time::advance;

use super::*;
use crate::config::Config;

/// Three chat lines a minute for a player, and six for an address.
fn limits() -> Limits {
    let mut config = Config::default();
    config.limits.chat_lines_per_minute = 3;
    config.limits.address_share = 2;
    Limits::new(&LiveConfig::new(config))
}

fn granted(limits: &Limits, rate: Rate, address: &str, player: Option<i64>) -> usize {
    (0..1000)
        .take_while(|_| {
            limits.take(rate, address.parse().unwrap(), player.map(|number: i64| PlayerId(-number))).is_ok()
        })
        .count()
}

#[tokio::test(start_paused = true)]
async fn a_whole_allowance_may_come_at_once_and_is_earned_back_evenly() {
    let limits = limits();
    assert_eq!(granted(&limits, Rate::Chat, "192.0.2.1", Some(1)), 3);
    assert_eq!(
        limits.take(Rate::Chat, "192.0.2.99".parse().unwrap(), Some(PlayerId(-1))).unwrap_err().to_string(),
        "Too many chat lines: the limit is 3 a minute. Try again in 20 seconds."
    );
    advance(Duration::from_secs(20)).await;
    assert_eq!(granted(&limits, Rate::Chat, "192.0.2.1", Some(1)), 1);
    advance(Duration::from_secs(3600)).await;
    assert_eq!(granted(&limits, Rate::Chat, "192.0.2.1", Some(1)), 3);
}

#[tokio::test(start_paused = true)]
async fn players_at_one_address_share_its_allowance_and_a_refusal_costs_nothing() {
    let limits = limits();
    let each: Vec<_> =
        (1..=3).map(|player| granted(&limits, Rate::Chat, "192.0.2.1", Some(player))).collect();
    assert_eq!(each, [3, 3, 0]);
    let refusal = limits.take(Rate::Chat, "192.0.2.1".parse().unwrap(), Some(PlayerId(-3))).unwrap_err();
    assert!(
        refusal.to_string().starts_with("Too many chat lines from your address: the limit is 6 a minute.")
    );
    assert_eq!(granted(&limits, Rate::Chat, "192.0.2.2", Some(3)), 3);
    assert_eq!(granted(&limits, Rate::Rename, "192.0.2.1", Some(1)), 10);
}

#[tokio::test(start_paused = true)]
async fn an_address_is_its_ipv4_form_or_its_ipv6_network() {
    let limits = limits();
    for (address, expected) in [
        ("2001:db8:0:1::1", 200),
        ("2001:db8:0:1:ffff::2", 0),
        ("2001:db8:0:2::1", 200),
        ("::ffff:192.0.2.1", 200),
        ("192.0.2.1", 0),
        ("::ffff:192.0.2.2", 200),
        ("::ffff:127.0.0.9", 1000),
        ("::1", 1000),
    ] {
        assert_eq!(granted(&limits, Rate::NewAccount, address, None), expected, "{address}");
    }
}

#[tokio::test(start_paused = true)]
async fn peeking_spends_nothing() {
    let limits = limits();
    let address = "192.0.2.1".parse().unwrap();
    assert!((0..10).all(|_| limits.peek(Rate::Chat, address, Some(PlayerId(-1))).is_ok()));
    assert_eq!(granted(&limits, Rate::Chat, "192.0.2.1", Some(1)), 3);
    assert!(limits.peek(Rate::Chat, address, Some(PlayerId(-1))).is_err());
}

#[test]
fn a_flood_of_strangers_pushes_out_only_the_oldest() {
    let mut ledger = BoundedMap::new(10);
    (0..1000).for_each(|stranger| ledger.set(stranger, Instant::now()));
    let remembered: Vec<_> = (0..1000).filter(|stranger| ledger.get(stranger).is_some()).collect();
    assert_eq!(remembered, (980..1000).collect::<Vec<_>>());
}
