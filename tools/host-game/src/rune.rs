//! This game's own addition: a rune that trades the player's place with a monster's.

use trapline::{Action, Extensions, Files, Game, Thing, VerbCall};

/// The project's files with the rune among them.
pub fn added_to(mut files: Files) -> Files {
    files.insert("content/host/rune.toml", include_str!("../content/rune.toml"));
    files
}

pub fn extensions() -> Extensions {
    Extensions::new().verb("swap_with", swap_with)
}

/// `{ swap_with = "tag" }`: the victim trades places with the nearest living thing that has the tag.
fn swap_with(game: &mut Game, call: &VerbCall) -> Result<(), String> {
    let tag = call.arguments.get("swap_with").as_str().ok_or("`swap_with` takes a tag, such as \"npc\"")?;
    let victim = call.target.and_then(|id| game.thing(id)).ok_or("`swap_with` needs a victim")?;
    let distance = |thing: &Thing| (thing.position() - victim.position()).length();
    let others =
        game.things().filter(|thing| thing.id() != victim.id() && thing.alive() && thing.has_tag(tag));
    let Some(other) = others.min_by(|a, b| distance(a).total_cmp(&distance(b))) else { return Ok(()) };

    let moves = [(victim.id(), other.position()), (other.id(), victim.position())];
    moves
        .into_iter()
        .try_for_each(|(thing, to)| game.act(Action::Teleport { thing, to }))
        .map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use trapline::{RunOptions, Suite};

    use super::*;

    #[test]
    fn the_rune_swaps_the_player_with_the_nearest_monster() {
        let mut files = added_to(Files::read(crate::STOCK_PROJECT));
        files.insert(
            "tests/rune.lua",
            r#"scenario("swap", function()
              local player = world.spawn("player", 0, 0)
              local far, near = world.spawn("monkey", 30, 0), world.spawn("monkey", 20, 0)
              world.spawn("swap_rune", 0, 0)
              wait("1t")
              expect({ player.x, near.x, far.x }):to_equal({ 20, 0, 30 })
            end)"#,
        );
        let suite = Suite::load_with(files, extensions()).unwrap();
        let outcome = suite.run(&suite.scenarios()[0], RunOptions::new().verify(true));
        assert!(outcome.passed, "{}", outcome.message);
    }
}
