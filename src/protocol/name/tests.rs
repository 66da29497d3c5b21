use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn name(text: &str) -> Name {
    Name::parse(text).unwrap_or_else(|fault| panic!("{text}: {fault}"))
}

#[test]
fn names_may_be_in_any_script() {
    let names = ["ann", "Zoë", "o'neil", "_x", "Дмитрий", "Νίκος", "小明", "민수", "محمد", "श्रीराम", "น้ำฝน"];
    for text in names.into_iter().chain(["Nguyễn", "abcdefghijklmno", "一二三四五六七八九十一二三四五"])
    {
        assert_eq!(name(text).as_str(), text);
        assert_eq!(name(text).check_unreserved(), Ok(()));
    }
    assert_eq!(name("Zoe\u{308}"), name("Zoë"));
}

#[test]
fn a_wrong_name_gets_its_reason() {
    for (text, reason) in [
        ("", "2 to 15"),
        ("a", "2 to 15"),
        ("e\u{301}", "2 to 15"),
        ("abcdefghijklmnop", "2 to 15"),
        ("9lives", "digit"),
        ("٣abc", "digit"),
        ("ann lee", "spaces"),
        ("ann\u{a0}lee", "spaces"),
        ("an\nn", "spaces"),
        ("an\u{200b}n", "invisible"),
        ("an\u{202e}n", "invisible"),
        ("an\u{3164}", "invisible"),
        ("ann\u{fe0f}", "invisible"),
        ("a\x1b[31m", "invisible"),
        ("an\u{9b}", "invisible"),
        ("ane\u{301}\u{301}", "accents"),
        ("an\u{300}\u{301}\u{302}n", "accents"),
        ("\u{301}ann", "accents"),
        ("ann,bob", "\",\""),
        ("local:bob", "\":\""),
        ("an\u{fffd}", "cannot have"),
        ("--json", "starts with a letter"),
    ] {
        let fault = Name::parse(text).unwrap_err();
        assert_eq!(fault.code, ErrorCode::BadName);
        assert!(fault.message.contains(reason), "{text:?}: {fault}");
    }
}

#[test]
fn case_and_look_alikes_share_a_key() {
    for same in [
        &["alice", "ALICE", "aIice", "a1ice", "аlice", "ａｌｉｃｅ", "alıce", "ALİCE", "𝐚lice"][..],
        &["bob", "B0B", "Вob", "bοb", "ВОВ"],
        &["tom", "torn", "TOM", "ТОМ"],
        &["anna", "ΑΝΝΑ", "aΝna"],
        &["eve", "eνe"],
        &["straße", "STRASSE", "STRAẞE"],
        &["Νίκος", "ΝΊΚΟΣ", "νίκοσ"],
        &["Дмитрий", "ДМИТРИЙ"],
    ] {
        for other in same {
            assert_eq!(name(other).key(), name(same[0]).key(), "{other} and {}", same[0]);
        }
    }
    for (one, other) in
        [("ann", "anna"), ("jose", "josé"), ("eve", "ene"), ("小明", "小朋"), ("Маша", "Даша")]
    {
        assert_ne!(name(one).key(), name(other).key());
    }
}

/// Keys are stored, so a change here, or in Unicode's tables, needs a migration.
#[test]
fn keys_are_stable() {
    let keys = ["Ann", "Milo_10", "Zoë", "小明"].map(|text| name(text).key().to_owned());
    assert_eq!(keys, ["ann", "mllo_lo", "zoe\u{308}", "小明"]);
}

#[test]
fn special_words_are_reserved_in_every_disguise() {
    let reserved =
        ["computer", "Cornputer", "c0mputer-2", "guest", "guest-41", "GUEST10", "guеst-7", "deleted"];
    for text in reserved.into_iter().chain(["me", "Them", "toss", "Iocal", "open", "text", "join-k7fq2x"]) {
        assert!(name(text).check_unreserved().is_err(), "{text}");
    }
    for text in ["guesthouse", "meg", "joiner", "textile"] {
        assert!(name(text).check_unreserved().is_ok(), "{text}");
    }
}

#[test]
fn candidates_vary_a_usable_wish_and_ignore_any_other() {
    assert_eq!(Name::candidates("ann")[0].as_str(), "ann2");
    assert_eq!(Name::candidates("abcdefghijklmno")[0].as_str(), "abcdefghijkl2");
    for wish in ["root", "Ubuntu", "u0_a214", "guest", "9", "", "\x1b[2J"] {
        let candidates = Name::candidates(wish);
        assert_eq!(candidates.len(), 16, "{wish}");
        assert!(candidates.iter().all(|name| name.as_str().contains('-')), "{candidates:?}");
    }
}

#[test]
fn a_name_is_stored_as_a_string_and_padded_like_one() {
    assert_eq!(serde_json::to_string(&name("Zoë")).unwrap(), "\"Zoë\"");
    assert_eq!(serde_json::from_str::<Name>("\"9 old\"").unwrap().as_str(), "9 old");
    assert_eq!(format!("{:5}|", name("ann")), "ann  |");
}

#[test]
fn a_symbol_is_one_visible_character_that_is_not_a_digit() {
    for (typed, kept) in [("x", "X"), ("o", "O"), ("a", "a"), ("★", "★"), ("猫", "猫"), ("❤\u{fe0f}", "❤")]
    {
        assert_eq!(Symbol::parse(typed).unwrap().as_str(), kept);
    }
    for typed in ["", " ", "7", "٣", "1\u{fe0f}\u{20e3}", "ab", "\x1b", "\u{301}", "\u{202e}", "👩\u{200d}🚀"]
    {
        assert!(Symbol::parse(typed).is_err(), "{typed:?}");
    }
    assert!(Symbol::parse("х").unwrap().looks_like("X"));
    assert!(!Symbol::parse("*").unwrap().looks_like("X"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn an_accepted_name_is_clean_and_reads_back(text in "[\\pL\\pM\\pN\\p{Cf}_.-]{1,6}") {
        if let Ok(accepted) = Name::parse(&text) {
            prop_assert_eq!(clean::line(accepted.as_str()), accepted.as_str());
            prop_assert_eq!(Name::parse(accepted.as_str()), Ok(accepted));
        }
    }

    #[test]
    fn case_never_matters_within_a_script(text in "[a-zà-öø-ÿ]{2,7}|[а-яё]{2,7}|[α-ω]{2,7}|[ա-ֆ]{2,7}") {
        let small = name(&text);
        let capital = name(&text.to_uppercase());
        prop_assert_eq!(small.key(), capital.key());
    }

    #[test]
    fn every_candidate_can_be_taken(wish in "\\PC{0,16}|[a-z]{2,15}") {
        for candidate in Name::candidates(&wish) {
            prop_assert_eq!(name(candidate.as_str()).check_unreserved(), Ok(()));
        }
    }
}

#[test]
fn no_letter_that_looks_like_a_latin_one_passes_beside_it() {
    let key = |letter: &str| Name::trusted(&format!("x{letter}z")).key().to_owned();
    let mut checked = 0;
    for letter in ('\u{80}'..'\u{1ffff}').filter(|c| c.is_alphabetic()).map(String::from) {
        let looks: String = skeleton(&letter).collect();
        if looks.len() == 1 && looks.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            assert_eq!(key(&letter), key(&looks), "{letter}");
            checked += 1;
        }
    }
    assert!(checked > 1000);
    assert_eq!(["\u{3f2}", "\u{3f9}", "\u{17f}"].map(key), ["c", "c", "f"].map(key));
}

#[test]
fn the_staffs_names_and_the_hosts_patterns_are_refused() {
    let refused = ["teacher", "mr*", "*rude*"].map(str::to_owned);
    let is_allowed = |name: &str| Name::parse(name).unwrap().check_allowed(&refused).is_ok();
    for name in
        ["Admin", "admin2", "_admin_", "M0derator", "server-1", "Par1or", "TEACHER", "mr.x", "soRUDEx"]
    {
        assert!(!is_allowed(name), "{name}");
    }
    for name in ["badminton", "observer", "teachers", "amr"] {
        assert!(is_allowed(name), "{name}");
    }
}
