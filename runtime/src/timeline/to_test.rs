//! A recording as a scenario: its actions, and then what came of them.

use super::Recording;
use crate::base::time::seconds;
use crate::save::{Input, Start};
use crate::{Action, Error, Event, EventKind, Game, Project, ThingId, Value, Vec2};

/// Past this many kinds of event, the rest are only counted by type.
const KINDS_SPELT_OUT: usize = 30;
const FIND_PLAYER: &str = "world.find({ tag = \"player\" })[1]";
const SEEN: &str = r#"-- How often such an event came, and when.
local function seen(filter)
  local all = events(filter)
  return #all == 0 and "never" or ("%d, in ticks %d to %d"):format(#all, all[1].tick, all[#all].tick)
end
"#;

impl Recording {
    /// The Lua of a scenario called `name` that does what was recorded, and expects what comes of
    /// it with `project`: the player's health, place and statuses, and which events came when.
    ///
    /// A recording that starts from a save, or holds an [`Action::Verb`], cannot be written as one.
    pub fn to_test(&self, project: &Project, name: &str) -> Result<String, Error> {
        let Start::Fresh { level, seed } = &self.0.start else {
            return Err(Error::Untestable("this recording starts from a save, and a scenario starts from a level; record from the start".into()));
        };
        let mut writer =
            Writer { game: self.begin(project)?, lines: Vec::new(), player: None, left_out: Vec::new() };
        writer.follow_player();
        for (tick, input) in &self.0.inputs {
            if let Input::Act(action) = input {
                writer.act(*tick, action)?;
            }
        }
        writer.wait_until(self.0.last_tick);
        writer.follow_player();
        writer.lines.push(String::new());
        writer.expect_player();
        if let Some(screen) = writer.game.screen() {
            let choices = Value::list(screen.choices);
            writer.lines.push(format!("expect(screen().choices):to_equal({choices})"));
        }
        let events: Vec<Event> = writer.game.drain_events().collect();
        writer.expect_events(&events);

        let failed = events.iter().any(|event| matches!(event.kind, EventKind::ScriptError { .. }));
        let options = [
            ("level", level.clone().into()),
            ("seed", Value::Int(*seed as i64)),
            ("allow_errors", failed.then_some(true).into()),
        ];
        let note = writer.left_out.first().map(|first| {
            let count = writer.left_out.len();
            format!("-- This content plays the run differently, so {count} of its inputs, from tick {first} on, are left out.\n")
        });
        let body: String = writer
            .lines
            .iter()
            .map(|line| if line.is_empty() { "\n".into() } else { format!("  {line}\n") })
            .collect();
        Ok(format!(
            "{SEEN}\n{}scenario({}, {}, function()\n{body}end)\n",
            note.unwrap_or_default(),
            Value::from(name),
            Value::table(options)
        ))
    }
}

/// Plays the actions as it writes them, so that it expects what the scenario will see.
struct Writer {
    game: Game,
    lines: Vec<String>,
    /// What the variable `player` holds.
    player: Option<ThingId>,
    /// The tick of each input that has nothing to act on, as the content has changed the run.
    left_out: Vec<u64>,
}

impl Writer {
    fn wait_until(&mut self, tick: u64) {
        let before = self.game.tick();
        (before..tick).for_each(|_| self.game.step());
        // A screen may have held it sooner.
        let ticks = self.game.tick() - before;
        match ticks {
            0 => {}
            _ if ticks.is_multiple_of(30) => self.lines.push(format!("wait(\"{}s\")", seconds(ticks))),
            _ => self.lines.push(format!("wait(\"{ticks}t\")")),
        }
    }

    fn follow_player(&mut self) {
        if let Some(player) = self.game.player().filter(|&player| Some(player) != self.player) {
            let local = if self.player.replace(player).is_none() { "local " } else { "" };
            self.lines.push(format!("{local}player = {FIND_PLAYER}"));
        }
    }

    fn handle(&self, id: ThingId) -> String {
        if Some(id) == self.player { "player".into() } else { format!("thing_by_id({})", id.get()) }
    }

    fn act(&mut self, tick: u64, action: &Action) -> Result<(), Error> {
        self.wait_until(tick);
        self.follow_player();
        let xy = |at: &Vec2| format!("{}, {}", Value::number(at.x), Value::number(at.y));
        let on = |thing: &ThingId, call: String| {
            self.game.thing(*thing).map(|_| format!("{}:{call}", self.handle(*thing)))
        };
        let line = match action {
            Action::Steer { thing, direction } => on(thing, format!("move({})", xy(direction))),
            Action::WalkTo { thing, to } => on(thing, format!("walk_to({})", xy(to))),
            Action::Teleport { thing, to } => on(thing, format!("teleport({})", xy(to))),
            Action::Carry { thing, to } => {
                self.game.thing(*thing).map(|_| format!("carry({}, {})", self.handle(*thing), xy(to)))
            }
            Action::Use { thing } => on(thing, "use()".into()),
            Action::Act { thing, name } => on(thing, format!("act({})", Value::from(name.clone()))),
            Action::Aim { thing, at } => self.game.thing(*thing).map(|_| {
                let at = at.map_or("nil".into(), |at| format!("{{ {} }}", xy(&at)));
                format!("{}.aim = {at}", self.handle(*thing))
            }),
            Action::Choose { name } => Some(format!("choose({})", Value::from(name.clone()))),
            Action::Remove { thing } => on(thing, "remove()".into()),
            Action::Revive { thing } => on(thing, "revive()".into()),
            Action::Spawn { name, at, options } => {
                let options = if options.is_nil() {
                    String::new()
                } else {
                    format!(", {}", options.to_lua(&|id| self.handle(id)))
                };
                Some(format!("world.spawn({}, {}{options})", Value::from(name.clone()), xy(at)))
            }
            Action::SetTile { column, row, name } => {
                Some(format!("world.set_tile({column}, {row}, {})", Value::from(name.clone())))
            }
            Action::RearmAll => Some("rearm_all()".into()),
            Action::LoadLevel { name } => Some(format!("world.load_level({})", Value::from(name.clone()))),
            Action::Verb { entry, .. } => {
                return Err(Error::Untestable(format!(
                    "the host game ran {entry} at tick {tick}, which a scenario cannot repeat"
                )));
            }
        };
        match line.filter(|_| self.game.act(action.clone()).is_ok()) {
            Some(line) => self.lines.push(line),
            None => self.left_out.push(tick),
        }
        Ok(())
    }

    fn expect_player(&mut self) {
        let Some(player) = self.player.and_then(|id| self.game.thing(id)) else { return };
        let near = |what: &str, value: f64| {
            format!("expect({what}):to_be_near({}, 0.001)", Value::number((value * 1e4).round() / 1e4))
        };
        self.lines.extend(
            player.health().map(|health| format!("expect(player.health):to_be({})", Value::number(health))),
        );
        let (at, speed) = (player.position(), player.speed());
        self.lines.extend([near("player.x", at.x), near("player.y", at.y), near("player.speed", speed)]);
        for (nth, status) in (1..).zip(player.statuses()) {
            self.lines.extend(
                status.remaining.map(|left| near(&format!("player:statuses()[{nth}].remaining"), left)),
            );
        }
    }

    fn expect_events(&mut self, events: &[Event]) {
        let mut filters: Vec<Filter> = Vec::new();
        let telling = events
            .iter()
            .filter(|event| !matches!(event.name(), "entered" | "exited" | "skipped" | "log" | "warning"));
        let (own, others): (Vec<_>, Vec<_>) = telling
            .filter(|event| event.tick > 0)
            .map(|event| self.filter_for(event))
            .partition(|filter| filter.iter().any(|(name, _)| *name == "target"));
        for mut filter in own
            .into_iter()
            .chain(others)
            .chain([vec![("type", "triggered".into())], vec![("type", "damaged".into())]])
        {
            if filters.len() >= KINDS_SPELT_OUT && !filters.contains(&filter) {
                filter.truncate(1);
            }
            if !filters.contains(&filter) {
                filters.push(filter);
            }
        }
        let described: Vec<(u64, Filter)> =
            events.iter().map(|event| (event.tick, fields_of(event))).collect();
        for filter in filters {
            let matching =
                described.iter().filter(|(_, fields)| filter.iter().all(|wanted| fields.contains(wanted)));
            let seen = match matching.map(|&(tick, _)| tick).collect::<Vec<u64>>().as_slice() {
                [] => "never".into(),
                all @ [first, ..] => format!("{}, in ticks {first} to {}", all.len(), all[all.len() - 1]),
            };
            let keys: Vec<String> = filter
                .iter()
                .map(|(name, value)| format!("{name} = {}", value.to_lua(&|id| self.handle(id))))
                .collect();
            self.lines.push(format!("expect(seen({{ {} }})):to_be(\"{seen}\")", keys.join(", ")));
        }
    }

    /// The fields that say what sort of event it is.
    fn filter_for(&self, event: &Event) -> Filter {
        let mut fields = fields_of(event);
        fields.retain(|(name, value)| match *name {
            "target" => value.as_thing().is_some_and(|id| Some(id) == self.player),
            "type" | "name" | "amount" | "damage_type" => !value.is_nil(),
            _ => false,
        });
        fields
    }
}

/// The argument of Lua's `events`, `type` first.
type Filter = Vec<(&'static str, Value)>;

fn fields_of(event: &Event) -> Filter {
    [("type", event.name().into())].into_iter().chain(event.fields()).collect()
}
