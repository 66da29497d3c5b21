use super::load::sections;
use super::text_file::decode;
use super::*;

#[test]
fn the_template_holds_every_setting_at_its_default() {
    assert_eq!(Config::parse(TEMPLATE).unwrap(), Config::default());
    let template: toml::Table = TEMPLATE.parse().unwrap();
    for (section, keys) in sections() {
        assert!(!keys.is_empty());
        for key in keys {
            assert!(template[&section].get(&key).is_some(), "config/parlor.toml lacks {section}.{key}");
        }
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "# café\n[server]\nwelcome = \"\"\"\nGrüß dich\nall\"\"\"\n[access]\nguests = false\n";
    let expected = Config::parse(clean).unwrap();
    assert_eq!(expected.server.welcome.as_deref(), Some("Grüß dich\nall"));
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for bytes in [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace(" = ", "\u{a0}=\t").into_bytes(),
        [b"# caf\xe9\n", clean.as_bytes()].concat(),
        [clean.as_bytes(), b"[log]\nlevel = \" INFO\" # caf\xe9\n"].concat(),
    ] {
        assert_eq!(Config::parse(&decode(&bytes)).unwrap(), expected);
    }
}

#[test]
fn addresses_may_be_written_in_the_short_ways() {
    let config =
        Config::parse("[server]\nlisten = \"localhost:22\"\nproxies = [\"192.0.2.7\", \" ::1 \"]").unwrap();
    assert_eq!(config.server.listen, ["127.0.0.1:22".parse().unwrap()]);
    assert_eq!(config.server.proxies, ["192.0.2.7/32".parse().unwrap(), "::1/128".parse().unwrap()]);
}

#[test]
fn times_may_be_fractions() {
    let config = Config::parse("[play]\nclaim_days = 0.5\n[limits]\nidle_minutes = 0.25").unwrap();
    assert_eq!(config.play.claim_after(), Duration::from_secs(12 * 3600));
    assert_eq!(config.limits.idle_after(), Some(Duration::from_secs(15)));
    assert_eq!(Config::default().limits.idle_after(), None);
}

#[test]
fn each_mistake_is_told_with_its_line_and_cure() {
    let cases: [(&[u8], &str); 24] = [
        (b"[limits]\nconnections = 20,000", "such as 20000"),
        (b"[limits]\nconnections = 20 000", "such as 20000"),
        (b"[limits]\nlogin_seconds = 30s", "no unit"),
        (b"[access]\nrefused_names = [\"*\"]", "every name"),
        (b"[limits]\n\xff\xfec\0o\0n\0", "UTF-16"),
        (b"[limits]\nconections = 5", "did you mean `connections`?"),
        (b"[access]\nMembers-Only = true", "did you mean `members_only`?"),
        (b"[server]\nmembers_only = true", "belongs under [access]"),
        (b"\nguests = false", "belongs under [access]"),
        (b"[server]\nzzz = 1", "there is no setting `zzz`"),
        (b"\n[limit]", "the sections are [server], [access]"),
        (b"[access]\nguests = \"no\"", "true or false"),
        (b"[access]\nguests = False", "true or false"),
        (b"[limits]\nconnections = \"5\"", "a number, without quotes"),
        (b"[limits]\nconnections = -1", "a whole number from 1"),
        (b"[limits]\nwindow_rows = 70000", "from 24 to 1000"),
        (b"[limits]\nlogin_seconds = 0", "above 0"),
        (b"[play]\nclaim_days = nan", "a number from 0"),
        (b"[limits]\nexempt = [\"10.0.0.0/33\"]", "such as \"192.0.2.7\""),
        (b"[server]\nlisten = \"2222\"", "such as \"0.0.0.0:2222\""),
        (b"[server]\npublic_address = \"ssh://a; rm\"", "is not a host"),
        ("[server]\nwelcome = “hi”".as_bytes(), "straight quotes"),
        (b"[server]\nwelcome = \"caf\xe9\"", "save the file as UTF-8"),
        (b"[log]\n[log]", "keep one"),
    ];
    for (text, cure) in cases {
        let fault = Config::parse(&decode(text)).unwrap_err();
        assert!(fault.line == 2 && fault.message.contains(cure), "{fault:?} should say {cure}");
    }
}
