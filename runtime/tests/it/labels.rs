//! Names that have no definition: each slip is told once, and honest content hears nothing.

use trapline::{Files, Project};

const BASE: &str = r#"
[actor.player]
tags = ["flying"]
stats = { attack = 10 }
resist = { fire = 0.5 }
[pickup.coin]
effects = [{ give = "gold" }]
[trap.bell]
sends = "alarm"
[trap.vent]
listens = "alarm"
script = "a.lua"
params = { damage = 5 }
[status.burn]
tags = ["heat"]
[effect.zap]
params = { volts = 1 }
"#;

/// Of each warning, the words that it quotes.
fn quoted(toml: &str, lua: &str) -> Vec<String> {
    let lua =
        if lua.contains("function") { lua.into() } else { format!("function on_enter(self, who) {lua} end") };
    let files = Files::from_iter([("content/a.toml", format!("{BASE}{toml}")), ("scripts/a.lua", lua)]);
    let project = Project::load(files).unwrap_or_else(|problems| panic!("{problems}"));
    let words = |message: &str| message.split('`').skip(1).step_by(2).collect::<Vec<_>>().join(" ");
    project.warnings().iter().map(|warning| words(&warning.message)).collect()
}

#[test]
fn a_slip_in_toml_is_told_once() {
    for (toml, words) in [
        ("[trap.x]\neffects = [{ take = 'glod' }]", "glod gold"),
        ("[trap.x]\neffects = [{ take = 'ruby' }]", "ruby give yields"),
        ("[action.x]\nblocked_by = ['burn', 'heat', 'flying', 'flynig']", "flynig flying"),
        ("[action.x]\nblocked_by = 'brun'", "brun burn"),
        ("[action.x]\ncost = { glod = 1 }", "glod gold"),
        ("[action.x]\nclip = 'swing'", "swing clips"),
        ("[trap.x]\nyields = { Gold = 1 }", "Gold gold"),
        ("[trap.x]\nlistens = 'alram'", "alram alarm"),
        ("[trap.x]\nlistens = 'dawn'", "dawn sends"),
        ("[trap.x]\nlistens = 'dawn'\n[trap.y]\nsends = 'dwan'", "dwan dawn"),
        ("[trap.x]\nlistens = 'Alarm'\nsends = 'Alarm'\n[trap.y]\nsends = 'alarm'", "Alarm alarm"),
        ("[trap.x]\ntags = 'flyng'\nignores = 'flying'", "flyng flying"),
        ("[trap.x]\neffects = [{ heal = 1, if_tag = 'undead' }]", "undead tags"),
        ("[actor.x]\nstats = { atack = 1 }", "atack attack"),
        ("[status.x]\nmodifiers = { max_helth = 2 }", "max_helth max_health"),
        ("[level.x]\nplace = [{ thing = 'vent', at = [0, 0], params = { damge = 1 } }]", "vent damge damage"),
        ("[trap.x]\neffects = [{ spawn = 'vent', params = { colour = 1 } }]", "vent colour params"),
        ("[trap.x]\neffects = [{ effect = 'zap', params = { vlots = 1 } }]", "zap vlots volts"),
        ("[trap.x]\nextends = 'vent'\nparams = { damge = 1 }", "damge damage"),
    ] {
        assert_eq!(quoted(toml, "print(self.params.damage)"), [words], "{toml}");
    }
}

#[test]
fn a_slip_in_lua_is_told_once() {
    for (lua, words) in [
        ("who:stat('atack')", "atack attack"),
        ("who:has_tag('flyng')", "flyng flying"),
        ("who:has_tag('boss')", "boss tags"),
        ("who:count('glod') who:count('glod')", "glod gold"),
        ("who:give('golld')", "golld gold"),
        ("who:teleport('bel')", "bel bell"),
        ("who:damage(1, { type = 'fier' })", "fier fire"),
        ("world.find{ tag = 'palyer' }", "palyer player"),
        ("print(self.params.damgae)", "damgae damage"),
        ("print(who.params['damgae'])", "damgae damage"),
        ("world.spawn('vent', 1, 2, { params = { damge = who.x } })", "vent damge damage"),
        ("world.spawn('vent', 1, 2, { targets = { 'flyng', who.name } })", "flyng flying"),
        ("world.spawn('vent', 1, 2, { helth = 5 })", "helth health"),
        ("self:shoot('vent', { at = who, effects = { { take = 'glod', amount = who.x } } })", "glod gold"),
        ("who:effect('zap', { vlots = 2 })", "zap vlots volts"),
        ("function on_signal(self, name) return name == 'alram' end", "alram alarm"),
        ("function on_damaged(self, hit) return hit.type ~= 'phsyical' end", "phsyical physical"),
        ("function before_status(self, incoming) return incoming:has_tag('haet') end", "haet heat"),
    ] {
        assert_eq!(quoted("", lua), [words], "{lua}");
    }
}

#[test]
fn honest_names_pass() {
    let placed = "[level.x]\nplace = [{ thing = 'vent', at = [0, 0], params = { extra = 1 } }]";
    for (toml, lua) in [
        (
            "[trap.x]\nyields = { wood = 1, wool = 1, food = 1, cold = 1, key_a = 1, key_b = 1, ore = 1, core = 1 }",
            "",
        ),
        ("[actor.x]\nignores = 'ghost'\nresist = { acid = 1 }", ""),
        ("[actor.bat]\n[actor.bats]\n[trap.spikes]\ntags = 'spike'", ""),
        ("[trap.x]\nlistens = ['door1', 'door2']", "world.signal('door' .. self.id)"),
        ("[trap.x]\nlistens = 'dawn'", "pcall(world.signal, 'dawn')"),
        ("[trap.x]\neffects = [{ take = 'ruby' }]", "who:give(self.name)"),
        ("[trap.x]\ntargets = 'marked'", "world.spawn('bell', 0, 0, { tags = { 'marked' } })"),
        ("[trap.x]\ntargets = 'marked'", "world.spawn('bell', 0, 0, self.state.keys)"),
        ("[status.x]\nmodifiers = { luck = { add = 1 } }", "who:stat('luck') who:stat('max_health')"),
        (placed, "print(self.params.extra, self.params.optional or 1, self.params.damage2)"),
        (placed, "local own = self.params print(own.extra)"),
        (placed, "for key in pairs(self.params) do print(key) end"),
        ("", "local function hot(it) return it:has_tag('heat') end"),
        ("", "local Bag = {} function Bag:count(what) end function on_tick() Bag:count('pebbles') end"),
    ] {
        assert_eq!(quoted(toml, lua), [""; 0], "{toml} {lua}");
    }
}

#[test]
fn a_choice_needs_no_listener_and_a_clip_needs_a_sprite() {
    let lua = "world.screen({ choices = { 'Stay', 'Leave' } }) wait_for('Leave') self:play('fired') self:play('bow')";
    assert_eq!(quoted("", lua), ["bow clips"]);
}
