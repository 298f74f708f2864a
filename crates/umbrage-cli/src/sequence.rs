//! The names of numbered pictures.

use std::path::{Path, PathBuf};

/// A path whose file name has a place for a frame's number: `####`, or `%04d`.
pub struct Sequence {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Sequence {
    /// `None` for the name of a single picture, which may well have one `#` or a `%` in it.
    pub fn parse(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let hashes = name.split_once("##").map(|(before, rest)| {
            let after = rest.trim_start_matches('#');
            (before, 2 + rest.len() - after.len(), after)
        });
        let printf = || {
            let (before, rest) = name.split_once("%0")?;
            let (digits, after) = rest.split_once('d').filter(|(digits, _)| digits.len() == 1)?;
            Some((before, digits.parse().ok()?, after))
        };
        let (before, digits, after) = hashes.or_else(printf)?;
        let (before, after) = (before.to_owned(), after.to_owned());
        Some(Self { folder: path.parent()?.to_owned(), before, digits, after })
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        let Self { folder, before, digits, after } = self;
        folder.join(format!("{before}{frame:0digits$}{after}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_run_of_hashes_or_a_padded_format_in_the_file_name_is_numbered() {
        let name = |path: &str, frame| Some(Sequence::parse(path.as_ref())?.path(frame));
        assert_eq!(name("out/é_####.png", 7), Some("out/é_0007.png".into()));
        assert_eq!(name("##.jpg", 123), Some("123.jpg".into()));
        assert_eq!(name("a%03d.png", 7), Some("a007.png".into()));
        for single in ["take#2.png", "50%discount.png", "a%0.png", "##/a.png"] {
            assert_eq!(name(single, 7), None);
        }
    }
}
