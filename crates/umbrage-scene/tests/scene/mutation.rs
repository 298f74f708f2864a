//! Seeded damage to files gives an error or a sound scene: never a panic, a hang or much memory.

use serde_json::{Value, json};
use umbrage_scene::{Limits, LoadOptions};

use crate::{
    builtin::assert_sound,
    damage::rich,
    file::{File, load_bytes_with, peak_bytes},
    random::Random,
};

/// Far over what the undamaged files need, and small enough that reaching it is quick.
const DECODED_BYTES: u64 = 16 << 20;
/// What is counted against that limit may be held twice while it is converted.
const MOST_BYTES: u64 = 2 * DECODED_BYTES;

/// The JSON pointer of every value inside `value`.
fn pointers(value: &Value, prefix: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => (0..).map(|index: u32| index.to_string()).zip(items).collect(),
        Value::Object(fields) => fields.iter().map(|(key, child)| (key.clone(), child)).collect(),
        _ => Vec::new(),
    };
    let with_descendants = |(key, child)| {
        let pointer = format!("{prefix}/{key}");
        pointers(child, &pointer).into_iter().chain([pointer])
    };
    children.into_iter().flat_map(with_descendants).collect()
}

/// One or two values of the JSON replaced, or bytes overwritten anywhere or in the binary chunk.
fn mutated(original: &File, pointers: &[String], round: usize, random: &mut Random) -> Vec<u8> {
    let numbers = [0, 0, 1, 1, 2, 3, 5, 13, 5121, 5125, 70_000, 1 << 24, u32::MAX.into(), u64::MAX];
    let others = json!([-1, -2, 0.5, 3e38, 1e300, null, [], {}, "SCALAR"]);
    let values = [&numbers.map(Value::from)[..], others.as_array().unwrap()].concat();
    let mut file = original.clone();
    for _ in 0..[0, 1, 0, 2][round % 4] {
        if let Some(target) = file.json.pointer_mut(&pointers[random.below(pointers.len())]) {
            *target = values[random.below(values.len())].clone();
        }
    }
    let mut bytes = file.glb();
    let reach = if round.is_multiple_of(8) { bytes.len() } else { file.binary.len() };
    for _ in 0..[1, 0, 1 + random.below(3), 0][round % 4] {
        let at = bytes.len() - 1 - random.below(reach);
        bytes[at] = [random.below(256) as u8, bytes[at] ^ 1 << random.below(8)][random.below(2)];
    }
    bytes
}

fn survives(original: &File, rounds: usize) {
    let limits = Limits { decoded_bytes: DECODED_BYTES, ..Limits::default() };
    let options = LoadOptions { limits, ..LoadOptions::default() };
    let (pointers, mut random) = (pointers(&original.json, ""), Random(1));
    let mut loaded = 0;
    for round in 0..rounds {
        let bytes = mutated(original, &pointers, round, &mut random);
        let (result, peak) = peak_bytes(|| load_bytes_with(&bytes, &options));
        assert!(peak <= MOST_BYTES, "round {round} took {peak} bytes");
        if let Ok(mut scene) = result {
            assert_sound(&scene);
            scene.add_ground();
            scene.set_time(0.7);
            loaded += 1;
        }
    }
    // Both outcomes have to be common for the test to mean anything.
    assert!((rounds / 10..rounds * 9 / 10).contains(&loaded), "{loaded} loaded");
}

#[test]
fn plain_files_survive() {
    survives(&rich(), 4000);
}

#[cfg(feature = "decoders")]
mod decoders {
    use super::survives;
    use crate::compressed::{basisu, draco, meshopt, webp};

    #[test]
    fn draco_survives() {
        [0, 5, 10].into_iter().for_each(|level| survives(&draco(level), 1000));
    }

    #[test]
    fn meshopt_survives() {
        survives(&meshopt(), 2000);
    }

    #[test]
    fn images_survive() {
        [basisu(), webp()].iter().for_each(|file| survives(file, 2000));
    }
}
