//! Files that are refused, and what the user is told.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use umbrage::{MAX_SETTINGS_BYTES, Settings, SettingsError};

use crate::{SAVED, SAVED_TRACED, SAVED_VIRTUAL};

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Settings::from_toml(bytes).unwrap_err().to_string()
}

#[test]
fn a_mistake_names_its_line_and_the_choices() {
    for (text, line, words) in [
        ("caching = true\nbudget = 4", 2, "`budget_mib`"),
        ("\n[light.all]\nstrength = 1", 2, "`lights`"),
        ("[lights.sun]", 1, "`all`, `named`, `numbered`"),
        ("[lights.all]\n\nstrenght = 1", 3, "`strength`"),
        ("[lights.all.contact]\nlength = 1", 2, "`length_heights`"),
        ("[lights.all]\ncontact = 1", 2, "true, false or a table"),
        ("\r\n\r\nquality = 'best'", 3, "`off`, `low`, `medium`, `high`, `ultra`"),
        ("\nquality = 3", 2, "a name in quotes; it must be one of `off`, `low`, `medium`"),
        ("\nfilter = true", 2, "`hard`, `pcf`, `poisson`, `soft`"),
        ("\nbudget_mib = -5", 2, "budget_mib must be from 1 to"),
        ("technique = 'traced'\nrays_per_frame = 2.5", 2, "rays_per_frame must be from 1 to 256\n"),
        ("[lights.all]\nstrength = '50%'", 2, "a number; strength must be from 0 to 1\n"),
        ("\nquality = high", 2, "quoted"),
        ("\ncaching = 'yes'", 2, "true or false"),
        ("\nbudget_mib = 1.5", 2, "a whole number"),
        ("\nbudget_mib = 0", 2, "budget_mib must be from 1 to"),
        ("\nair_bias = nan", 2, "air_bias must be from 0 to 8"),
        ("[lights.all]\nstrength = 1.1", 2, "strength must be from 0 to 1, but is 1.1\n"),
        ("rays_per_frame = 4\nair_bias = 9\ntechnique = 'traced'", 2, "air_bias"),
        ("\nbudget_mib = 8\ntechnique = 'classic'", 2, "does not exist under the classic"),
        ("\nfilter = 'variance'", 2, "does not exist under the virtual"),
        ("technique = 'traced'\nfilter = 'pcf'", 2, "does not exist under the traced"),
        ("\n[classic]\nviews = 2", 2, "does not exist under the virtual"),
        ("\n[lights.all.maps]\ncascades = 2", 2, "does not exist under the virtual"),
        ("quality = 'low'\nQuality = 'high'", 2, "`Quality` is given twice"),
        ("[lights.named]\nkey.casts = true\nKEY.casts = false", 3, "`casts` is given twice"),
        ("\n[lights.numbered.first]", 2, "not a light's number"),
        ("\n[[lights]]", 2, "double brackets"),
    ] {
        let message = refusal(text) + "\n";
        let is_named = message.starts_with(&format!("line {line}: ")) && message.contains(words);
        assert!(is_named, "{text:?}: {message}");
    }
    assert!(refusal(b"[lights.named.\"caf\xe9\"]").contains("UTF-8"));
}

#[test]
fn every_number_out_of_range_is_found_on_its_own_line() {
    let mut tried = 0;
    for text in [SAVED, SAVED_VIRTUAL, SAVED_TRACED] {
        for (index, line) in text.lines().enumerate() {
            let Some((key, value)) = line.split_once(" = ") else { continue };
            let wrong = match value {
                _ if value.parse::<f64>().is_err() => continue,
                _ if value.contains('.') => "-99.0",
                _ if text == SAVED_VIRTUAL => "0",
                _ => "99999999",
            };
            let mut lines: Vec<_> = text.lines().map(String::from).collect();
            lines[index] = format!("{key} = {wrong}");
            let message = refusal(lines.join("\n"));
            let is_named = message.starts_with(&format!("line {}: ", index + 1));
            assert!(is_named && message.contains(&format!("{key} must be")), "{line}: {message}");
            tried += 1;
        }
    }
    assert_eq!(tried, 36);
}

#[test]
fn huge_and_deep_files_are_refused() {
    let comment = "#".repeat(MAX_SETTINGS_BYTES);
    assert!(Settings::from_toml(&comment).is_ok());
    assert!(matches!(Settings::from_toml(comment + "#"), Err(SettingsError::TooLarge)));
    for piece in ["[", "{a=", "a."] {
        assert!(refusal(format!("a={}", piece.repeat(100_000))).starts_with("line 1"));
    }
    assert!(refusal(format!("[{}a]", "a.".repeat(100_000))).starts_with("line 1"));
    #[cfg(unix)]
    assert!(matches!(Settings::read("/dev/zero"), Err(SettingsError::TooLarge)));
}

const PIECES: [&[u8]; 16] = [
    b"",
    b"\n",
    b"-",
    b"0",
    b"9999999999",
    b"e300",
    b"nan",
    b"\"",
    b"[",
    b"]",
    b".",
    b"=",
    b"#",
    b"X",
    b"\xff",
    b"{}",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        cases: 3000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_names_a_line_or_gives_settings_that_can_be_saved(
        edits in prop::collection::vec((any::<Index>(), 0..4usize, select(&PIECES[..])), 1..3),
        swap in prop::option::weighted(0.3, any::<[Index; 2]>()),
    ) {
        let mut lines: Vec<_> = SAVED.lines().collect();
        if let Some([a, b]) = swap.map(|pair| pair.map(|line| line.index(lines.len()))) {
            lines.swap(a, b);
        }
        let mut bytes = lines.join("\n").into_bytes();
        for (place, removed, piece) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + removed), piece.iter().copied());
        }
        match Settings::from_toml(&bytes) {
            Ok(settings) => {
                let saved = settings.to_toml();
                let read = crate::read(&saved);
                prop_assert_eq!(read.to_toml(), saved);
                prop_assert_eq!(read.config, settings.config);
            }
            Err(SettingsError::Mistake { line, .. }) => {
                prop_assert!((1..=bytes.split(|&byte| byte == b'\n').count()).contains(&line));
            }
            Err(other) => prop_assert!(false, "{other}"),
        }
    }
}
