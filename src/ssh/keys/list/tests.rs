use proptest::prelude::*;
use russh::keys::PrivateKey;
use russh::keys::ssh_key::private::Ed25519Keypair;

use super::*;

/// A key's line without a comment, and its fingerprint.
fn key(seed: u8) -> (String, String) {
    let key = PrivateKey::from(Ed25519Keypair::from_seed(&[seed; 32]));
    (key.public_key().to_openssh().unwrap(), key.fingerprint(HashAlg::Sha256).to_string())
}

fn allows(text: &str, fingerprint: &str, address: &str) -> bool {
    KeyList::parse(text).allows(
        fingerprint,
        address.parse().unwrap(),
        "2030-06-01T12:00:00Z".parse().unwrap(),
    )
}

#[test]
fn a_key_is_found_however_its_line_is_dressed() {
    let (line, fingerprint) = key(1);
    for text in [
        line.clone(),
        format!("# friends\n\n  {line}  ann's \"old laptop\r\n"),
        format!("\u{feff}{}\tann", line.replace(' ', "\t")),
        line.replace(' ', " \u{a0} "),
        format!(r#"restrict,command="echo \"a, b\" c",No-Pty {line} ann"#),
        format!("{fingerprint} ann"),
    ] {
        assert!(allows(&text, &fingerprint, "192.0.2.1"), "{text}");
        assert_eq!(KeyList::parse(&text).bad_lines, []);
        assert!(!allows(&text, &key(2).1, "192.0.2.1"));
    }
    assert!(!allows(&format!("# {line}"), &fingerprint, "192.0.2.1"));
}

#[test]
fn a_bad_line_is_named_and_spoils_no_other() {
    let (good, fingerprint) = key(1);
    let (other, _) = key(2);
    for (bad, fault) in [
        ("ann".to_owned(), "must begin with the key's type"),
        (format!("Ann Smith: {other}"), "or with its options"),
        (other.encode_utf16().flat_map(u16::to_le_bytes).map(char::from).collect(), "UTF-16"),
        ("ssh-ed25519".to_owned(), "missing"),
        (other[..50].to_owned(), "cut short"),
        (other.replace("ssh-ed25519", "ssh-rsa"), "mistyped"),
        ("SHA256:abc".to_owned(), "fingerprint"),
        (format!("bob {other}"), "a name goes after"),
        (format!("cert-authority {other}"), "not supported"),
        (format!("from=\"*.example.org\" {other}"), "not names"),
        (format!("expiry-time=\"soon\" {other}"), "YYYYMMDD"),
        (
            "-----BEGIN OPENSSH PRIVATE KEY-----\nabcd\n-----END OPENSSH PRIVATE KEY-----".to_owned(),
            "private key",
        ),
        ("---- BEGIN SSH2 PUBLIC KEY ----\nComment: x\nabcd".to_owned(), "ssh-keygen -i"),
    ] {
        let text = format!("# members\n{bad}\n{good}\n");
        let list = KeyList::parse(&text);
        assert!(
            matches!(list.bad_lines[..], [BadLine { number: 2, fault: said }] if said.contains(fault)),
            "{list:?}"
        );
        assert_eq!(list.len(), 1);
        assert!(allows(&text, &fingerprint, "192.0.2.1"));
    }
}

#[test]
fn from_and_expiry_time_are_honoured() {
    let (line, fingerprint) = key(1);
    for (options, address, expected) in [
        (r#"from="192.0.2.0/24,2001:db8::1""#, "192.0.2.9", true),
        (r#"from="192.0.2.0/24,2001:db8::1""#, "2001:db8::1", true),
        (r#"from="192.0.2.0/24""#, "198.51.100.1", false),
        (r#"from="*,!192.0.2.9""#, "192.0.2.9", false),
        (r#"from="*,!192.0.2.9""#, "192.0.2.8", true),
        (r#"expiry-time="20200101",expiry-time="20400101""#, "192.0.2.9", false),
        (r#"from="198.51.100.1",from="*""#, "192.0.2.9", false),
        (r#"expiry-time="20300602""#, "192.0.2.9", true),
        (r#"expiry-time="20300601""#, "192.0.2.9", false),
        (r#"expiry-time="203006011201Z""#, "192.0.2.9", true),
        (r#"expiry-time="20300601115959""#, "192.0.2.9", false),
    ] {
        assert_eq!(
            allows(&format!("{options} {line}"), &fingerprint, address),
            expected,
            "{options} {address}"
        );
    }
}

#[test]
fn two_keys_on_a_line_are_named_and_the_key_after_utf_16_is_kept() {
    let (first, fingerprint) = key(1);
    let (second, _) = key(2);
    let joined = format!("{first} bob@laptop{second} ann");
    assert_eq!(KeyList::parse(&joined).bad_lines, [BadLine { number: 1, fault: TWO_KEYS }]);
    assert!(allows(&joined, &fingerprint, "192.0.2.1"));
    for (text, fault) in [
        (format!("{fingerprint} ann@laptop{second}"), Some(TWO_KEYS)),
        (format!("# class 4b{second}"), Some(KEY_IN_COMMENT)),
        (format!("#{second}"), None),
    ] {
        assert_eq!(KeyList::parse(&text).bad_lines.first().map(|bad| bad.fault), fault, "{text}");
    }
    let appended =
        format!("\u{feff}{second}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let text = crate::config::decode(&[b"# members\n", &appended[..], first.as_bytes()].concat());
    assert!(allows(&text, &fingerprint, "192.0.2.1"));
    assert_eq!(KeyList::parse(&text).bad_lines, [BadLine { number: 2, fault: STRAY_UTF_16 }]);
}

proptest! {
    #[test]
    fn no_line_hides_the_key_after_it(junk in r#"(ssh-ed25519|from=|expiry-time=|SHA256:|----|[ ",\\!\n]|\PC){0,20}"#) {
        let (line, fingerprint) = key(1);
        let text = format!("{junk}\n{line}");
        prop_assert!(allows(&text, &fingerprint, "192.0.2.1"));
    }
}
