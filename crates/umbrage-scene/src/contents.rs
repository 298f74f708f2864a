//! What a file offers, for a user to read and to choose from.

/// What a file offers. A built-in scene has none of it.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// The program that wrote the file.
    pub generator: Option<String>,
    /// The extensions that the file uses, supported or not.
    pub extensions: Vec<String>,
    /// The file's scenes.
    pub scenes: Vec<Choice>,
    /// The loaded scene's cameras, depth first.
    pub cameras: Vec<Choice>,
    /// The file's animations.
    pub clips: Vec<Choice>,
}

/// A scene, a camera or a clip.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Its name in the file, which may be empty.
    pub name: String,
    /// Whether it is shown, looked through or played.
    pub is_used: bool,
}

/// Numbered names, such as "0 Walk, 1 Run". Those after the first few are only counted.
pub fn numbered_list(names: &[String]) -> String {
    const MAX_LISTED: usize = 24;
    let numbered = |(index, name)| format!("{index} {name}").trim_end().to_owned();
    let mut items: Vec<_> = names.iter().take(MAX_LISTED).enumerate().map(numbered).collect();
    if names.len() > MAX_LISTED {
        items.push(format!("and {} more", names.len() - MAX_LISTED));
    }
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}
