//! `[actor.NAME]`, `[trap.NAME]`, `[obstacle.NAME]`, `[pickup.NAME]` and `[projectile.NAME]`

use std::sync::Arc;

use super::{About, Form, Key, entry, region};
use crate::base::{Name, Shape, Value, Vec2, did_you_mean, limits};
use crate::content::extends::read_section;
use crate::content::index::{Definition, Index};
use crate::content::node::Node;
use crate::content::reader::{Read, Reader, empty_table};
use crate::content::{
    ACTOR_BODY, Area, Cooldown, Faces, Fate, Kind, Named, PLAYER, ThingDef, Traits, Triggers,
};
use crate::vocabulary::{Class, Section, Use, scalar};

const FATES: &[(&str, Fate)] = &[("remove", Fate::Remove), ("stay", Fate::Stay)];
const FACES: &[(&str, Faces)] = &[("none", Faces::None), ("aim", Faces::Aim), ("movement", Faces::Movement)];

type SetTrigger = fn(&mut Triggers);
const TRIGGERS: &[(&str, SetTrigger)] = &[
    ("enter", |on| on.enter = true),
    ("stay", |on| on.stay = true),
    ("timer", |on| on.timer = true),
    ("death", |on| on.death = true),
    ("land", |on| on.land = true),
    ("none", |_| {}),
];

pub(in crate::content) const KEYS: &[Key<ThingDef>] = keys! { |thing, node, reader|
    "tags": Form::Names, "Labels. A thing also carries its kind, its name and the names that it extends.", ""
        => thing.tags = reader.labels(Use::HasTag, node)?;
    "size": Form::Size, "The body, as a box.", "trap, obstacle and pickup `[0.5, 0.5]`"
        => (thing.body, thing.is_sized) = (Shape::Box(scalar::size(&node.value())?), true);
    "radius": Form::Number, "The body, as a circle. It takes the place of `size`.", "actor 0.2; projectile 0.1"
        => (thing.body, thing.is_sized) = (Shape::Circle(scalar::positive(&node.value(), limits::SIZE / 2.0)?), true);
    "solid": Form::Flag, "Blocks actors, who slide along it, and stops projectiles.", "obstacle true; else false"
        => thing.solid = scalar::flag(&node.value())?;
    "blocks_sight": Form::Flag, "Stops sight as a wall does, while it lives.", "actor and projectile false; else whether it is solid now"
        => thing.blocks_sight = Some(scalar::flag(&node.value())?);
    "health": Form::Number, "Maximum health. A thing without it loses none.", "actor 100"
        => thing.health = Some(scalar::positive(&node.value(), limits::AMOUNT)?);
    "speed": Form::Number, "Units a second. A thing with a speed is a mover.", "actor 4; projectile 5"
        => thing.speed = Some(scalar::up_to(&node.value(), limits::SPEED)?);
    "separation": Form::Number, "It keeps about this far, between centres, from other movers with this key. 0 turns that off.", "0"
        => thing.separation = scalar::up_to(&node.value(), limits::SIZE).map(|far| (far > 0.0).then(|| far.max(0.001)))?;
    "stats": Form::Map(&Form::Number), "Other numbers that statuses can modify, such as `{ attack = 10 }`.", ""
        => stats(reader, thing, node)?;
    "facing": Form::Either(&[one_of!(scalar::FACINGS), Form::Degrees]),
        "Where it points. This turns `drift`, a shot and a table's shape, which are written as if facing right.", "`\"right\"`"
        => thing.facing = scalar::facing(&node.value())?;
    "faces": one_of!(FACES), "Keeps `facing` turned towards its `aim`, or the way that it walks, as `\"aim\"` does too while it has none.", "`\"none\"`"
        => thing.faces = scalar::word(&node.value(), FACES)?;
    "actions": Form::List(&Form::Reference(Section::Action)), "The actions that a player's keys do with it.", ""
        => thing.actions = reader.list("actions", node, |reader, name| reader.reference(Section::Action, name));
    "spin": Form::Signed, "Degrees a second by which `facing` turns, clockwise.", "0"
        => thing.spin = scalar::signed(&node.value(), limits::SPIN)?;
    "pushable": Form::Flag, "An actor who walks into it moves it, if it is `solid` and nothing is in its way. That makes it a mover.", "false" => {
        thing.pushable = scalar::flag(&node.value())?;
        thing.speed = thing.speed.or(thing.pushable.then_some(0.0));
    };
    "bounces": Form::Either(&[Form::Whole, Form::Word(|| vec!["infinite"])]),
        "How often a projectile is reflected by walls and solids before one stops it.", "0"
        => thing.bounces = scalar::charges(&node.value())?;
    "resist": Form::Map(&Form::Share), "The share of damage removed, by type: `{ fire = 0.5 }`.", "" => {
        reader.merge(&mut thing.resist, node, scalar::share)?;
        reader.note_keys(Use::ResistsDamage, node);
    };
    "immune": Form::Names, "Statuses that it refuses, by name or tag.", ""
        => thing.immune = reader.labels(Use::NeedsStatusLabel, node)?;
    "targets": Form::Names, "It acts on whatever has one of these tags.", "obstacle `\"actor\"`; else `\"player\"`"
        => thing.targets = reader.labels(Use::NeedsTag, node)?;
    "ignores": Form::Names, "It spares whatever has one of these tags.", ""
        => thing.ignores = reader.labels(Use::SparesTag, node)?;
    "zone": Form::Either(&[Form::Shape, Form::Of("shape")]), "The sensor. Touching a solid body counts as being inside it.", "the body"
        => thing.zone = Some(region::read(reader, node, thing.zone.as_ref())?);
    "trigger": Form::List(&one_of!(TRIGGERS)), "What sets it off.",
        "`\"enter\"` for a projectile, with `\"land\"` if it has an `area`; `\"enter\"` for any other but an actor that has `effects`, `sends`, `apply_effect` or `on_trigger`; else `\"none\"`"
        => thing.trigger = Some(triggers(reader, node));
    "every": Form::Duration, "The period of the triggers `stay` and `timer`, which need it.", ""
        => thing.every = Some(reader.period(node)?);
    "area": Form::Either(&[Form::Shape, Form::Of("shape"), Form::Word(|| vec!["zone"])]),
        "The victims of a firing: all living targets whose bodies overlap this shape, or those in the zone.", "whoever set it off"
        => thing.area = Some(area(reader, node, thing.area.as_ref())?);
    "in_sight": Form::Flag, "The `zone` and the `area` take only those whom it can see.", "false"
        => thing.in_sight = scalar::flag(&node.value())?;
    "charges": Form::Either(&[Form::Whole, Form::Word(|| vec!["infinite"])]), "How often it can fire.", "obstacle and actor `\"infinite\"`; else 1"
        => thing.charges = scalar::charges(&node.value())?;
    "cooldown": Form::Either(&[Form::Duration, Form::Word(|| vec!["until_clear"])]),
        "Its rest after a firing: for a time, or until no target is in the zone.", "0"
        => thing.cooldown = cooldown(reader, node)?;
    "arm_delay": Form::Duration, "It is unarmed for this long at first.", "0"
        => thing.arm_delay = reader.duration(node)?;
    "fuse": Form::Duration, "The delay between being set off and firing.", "0"
        => thing.fuse = reader.duration(node)?;
    "lifetime": Form::Duration, "It is removed after this long.", ""
        => thing.lifetime = Some(reader.duration(node)?);
    "when_spent": one_of!(FATES), "What becomes of it once its last firing and that animation are over.", "`\"remove\"`"
        => thing.when_spent = scalar::word(&node.value(), FATES)?;
    "when_dead": one_of!(FATES), "What becomes of it when it dies.", "`\"remove\"`"
        => thing.when_dead = scalar::word(&node.value(), FATES)?;
    "effects": Form::List(&Form::Of("verb")), "What a firing does.", ""
        => thing.effects = entry::read_list(reader, node);
    "while_inside": Form::List(&Form::Of("hold")), "What holds while a target is in the zone, unless it is disarmed or spent.", ""
        => thing.while_inside = reader.list("while_inside", node, entry::read_held).into();
    "sends": Form::Names, "Signals that it sends on firing.", ""
        => thing.sends = reader.labels(Use::Sends, node)?;
    "listens": Form::Names, "Signals that set it off, whatever its `trigger`.", ""
        => thing.listens = reader.labels(Use::Listens, node)?;
    "yields": Form::Map(&Form::Amount), "What it gives to whoever harvests or kills it: `{ wood = 20, gold = [0, 2] }`.", "" => {
        reader.merge(&mut thing.yields, node, scalar::amount)?;
        reader.note_keys(Use::Gives, node);
    };
    "hidden": Form::Flag, "It is not drawn until it fires.", "false"
        => thing.hidden = scalar::flag(&node.value())?;
    "health_bar": Form::Flag, "A bar shows under it while it is hurt.", "true"
        => thing.health_bar = scalar::flag(&node.value())?;
    "persistent": Form::Flag, "While it lives, it goes along to the next level, whole.", "false"
        => thing.persistent = scalar::flag(&node.value())?;
    "script": Form::Path, "Its Lua file, from `scripts/`.", ""
        => thing.script = Some(reader.script(Class::Thing, node)?);
    "params": Form::Table, "Read-only data for its script.", ""
        => thing.params = thing.params.merged(&reader.params(node)?);
    "sprite": Form::Reference(Section::Sprite), "Its look.", "a plain shape"
        => thing.sprite = Some(reader.reference(Section::Sprite, node)?);
};

pub(in crate::content) fn read_all(reader: &mut Reader, index: &Index) -> Named<ThingDef> {
    let (kinds, mut things) = (Kind::ALL.map(|kind| Name::from(kind.as_str())), Vec::new());
    let (player, actor) = (Name::from(PLAYER), &kinds[Kind::Actor as usize]);
    for draft in
        read_section(reader, index, Section::Thing, KEYS, |written| defaults(written, &player, actor))
    {
        let (mut thing, written, site) = (draft.keys, draft.written, draft.written.site());
        reader.source = written.source.clone();
        (thing.name, thing.origin) = (written.name.clone(), site.origin());
        let own_tags = [kinds[thing.kind as usize].clone(), written.name.clone()];
        own_tags.iter().for_each(|tag| reader.note(Use::HasTag, tag, &site.span));
        add_tags(&mut thing.tags, own_tags.iter().chain(&draft.lineage));
        if draft.is_valid {
            check(reader, &thing, written.table());
            if !draft.extended {
                warn_of_idle_keys(reader, &thing, written.table());
            }
        } else {
            reader.invalid.insert(written.name.clone());
        }
        things.push((written.name.clone(), Arc::new(thing)));
    }
    Named::from_iter(things)
}

pub(super) fn add_tags<'a>(tags: &mut Vec<Name>, more: impl IntoIterator<Item = &'a Name>) {
    tags.extend(more.into_iter().cloned());
    tags.sort();
    tags.dedup();
}

pub(super) fn defaults(written: &Definition, player: &Name, actor: &Name) -> ThingDef {
    let kind = Kind::ALL.into_iter().find(|kind| kind.as_str() == written.heading).unwrap_or(Kind::Trap);
    let (body, speed) = match kind {
        Kind::Actor => (ACTOR_BODY, Some(4.0)),
        Kind::Projectile => (Shape::Circle(0.1), Some(5.0)),
        _ => (Shape::Box(Vec2::splat(0.5)), None),
    };
    ThingDef {
        name: written.name.clone(),
        kind,
        traits: Traits::of(kind),
        origin: written.site().origin(),
        overrides: Value::Nil,
        tags: Vec::new(),
        body,
        is_sized: false,
        solid: kind == Kind::Obstacle,
        blocks_sight: None,
        health: (kind == Kind::Actor).then_some(100.0),
        speed,
        separation: None,
        stats: Default::default(),
        facing: 0.0,
        spin: 0.0,
        pushable: false,
        bounces: Some(0),
        resist: Default::default(),
        immune: Vec::new(),
        targets: vec![if kind == Kind::Obstacle { actor } else { player }.clone()],
        ignores: Vec::new(),
        zone: None,
        trigger: None,
        every: None,
        area: None,
        in_sight: false,
        charges: (!matches!(kind, Kind::Obstacle | Kind::Actor)).then_some(1),
        cooldown: Cooldown::For(0),
        arm_delay: 0,
        fuse: 0,
        lifetime: None,
        when_spent: Fate::Remove,
        when_dead: Fate::Remove,
        effects: Arc::default(),
        while_inside: Arc::default(),
        sends: Vec::new(),
        listens: Vec::new(),
        yields: Default::default(),
        hidden: false,
        health_bar: true,
        persistent: false,
        actions: Vec::new(),
        faces: Faces::None,
        script: None,
        params: empty_table(),
        sprite: None,
    }
}

fn stats(reader: &mut Reader, thing: &mut ThingDef, node: &Node) -> Read<()> {
    if let Some(speed) = node.field("speed") {
        reader.error(&speed.key_span, "`speed` is a key of its own; move it out of `stats`");
    }
    reader.note_keys(Use::HasStat, node);
    reader.merge(&mut thing.stats, node, scalar::number)
}

pub(super) fn triggers(reader: &mut Reader, node: &Node) -> Triggers {
    let mut triggers = Triggers::default();
    let setters = reader.list("trigger", node, |_, item| Ok(scalar::word(&item.value(), TRIGGERS)?));
    setters.into_iter().for_each(|set| set(&mut triggers));
    triggers
}

pub(super) fn area(reader: &mut Reader, node: &Node, inherited: Option<&Area>) -> Read<Area> {
    let inherited = if let Some(Area::Within(region)) = inherited { Some(region) } else { None };
    match node.as_str() {
        Some(text) if did_you_mean(text, ["zone"]).is_some() => {
            Ok(scalar::word(&node.value(), &[("zone", ())]).map(|()| Area::Zone)?)
        }
        Some(_) => Err(scalar::expected("a radius, a width and a height, or \"zone\"", &node.value()).into()),
        None => region::read(reader, node, inherited).map(Area::Within),
    }
}

fn cooldown(reader: &mut Reader, node: &Node) -> Read<Cooldown> {
    if node.as_str().is_some_and(|text| did_you_mean(text, ["until_clear"]).is_some()) {
        return Ok(scalar::word(&node.value(), &[("until_clear", Cooldown::UntilClear)])?);
    }
    reader.duration(node).map(Cooldown::For)
}

/// Refuses keys of `table` that cannot hold together.
pub(super) fn check(reader: &mut Reader, thing: &ThingDef, table: &Node) {
    if let (Some(_), Some(radius)) = (table.field("size"), table.field("radius")) {
        reader
            .error(&radius.key_span, "a body has a `size` or a `radius`, not both; for a sensor, use `zone`");
    }
    let on = thing.triggers();
    if let Some(trigger) = table.field("trigger").filter(|_| (on.stay || on.timer) && thing.every.is_none()) {
        let which = if on.stay { "stay" } else { "timer" };
        reader
            .error(&trigger.node.span, format!("the trigger `{which}` needs a period; add `every = \"1s\"`"));
    }
}

/// Warns of keys in `table` that do nothing, given the thing's others.
pub(super) fn warn_of_idle_keys(reader: &mut Reader, thing: &ThingDef, table: &Node) {
    let on = thing.triggers();
    // A script can change charges and set the thing off by itself.
    let plain = thing.script.is_none();
    let may_set_off = || !plain && reader.assets.may_call_trigger();
    let unprompted = on.timer || on.death || on.land || !thing.listens.is_empty();
    let no_victim = plain && unprompted && !on.enter && !on.stay && thing.area.is_none();
    let idle = [
        ("every", !on.stay && !on.timer, "without a pulse; add `trigger = \"stay\"` or `\"timer\"`"),
        ("trigger", on.land && !thing.traits.flies, "as `land`, which only a projectile does; use another"),
        (
            "in_sight",
            thing.in_sight && thing.area.is_none() && thing.zone.is_none(),
            "without an `area` or a `zone`; add one",
        ),
        (
            "cooldown",
            plain && thing.charges == Some(1),
            "with one charge; add `charges = \"infinite\"` or a number",
        ),
        ("when_spent", plain && thing.charges.is_none(), "with infinite charges; set `charges` to a number"),
        ("separation", thing.speed.is_none(), "without `speed`; add it"),
        ("pushable", plain && thing.pushable && !thing.solid, "unless it is `solid`; add `solid = true`"),
        ("bounces", !thing.traits.flies, "on anything but a projectile"),
        ("resist", plain && thing.health.is_none(), "without `health`; add it"),
        (
            "effects",
            thing.trigger.is_none()
                && !on.enter
                && !unprompted
                && !thing.effects.is_empty()
                && !may_set_off(),
            "on an actor that nothing sets off; add a `trigger`",
        ),
        (
            "effects",
            no_victim
                && thing.effects.iter().all(|entry| entry.verb.needs_victim())
                && !thing.effects.is_empty(),
            "without a victim, which a timer, a death, a landing or a signal does not give; add an `area`",
        ),
    ];
    reader.warn_of_idle_keys(table, &idle);
}
