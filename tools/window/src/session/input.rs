use trapline::{Name, Project, Vec2};

/// What the player is asking for.
#[derive(Debug, Default)]
pub struct Input {
    /// Where the keys point.
    pub direction: Vec2,
    /// The point of the world under the mouse.
    pub aim: Option<Vec2>,
    /// The actions whose keys have gone down since the last tick.
    pub pressed: Vec<Name>,
    /// The actions whose keys are down.
    pub held: Vec<Name>,
}

/// Whether any of its TOML or Lua has the word `aim`, or `shoot` along with an action.
///
/// The aim changes on most ticks, so it would bury the recordings and tests of a game that has no use for it.
pub fn uses_aim(project: &Project) -> bool {
    let is_source = |path: &str| [".toml", ".lua"].iter().any(|end| path.to_lowercase().ends_with(end));
    let has = |word: &[u8]| {
        let mut sources = project.files().iter().filter(|(path, _)| is_source(path));
        sources.any(|(_, text)| text.split(|byte| !byte.is_ascii_alphanumeric()).any(|it| it == word))
    };
    has(b"aim") || (has(b"shoot") && has(b"action"))
}
